package dev.jdbcgovernor.benchmarks.hotrow;

import static dev.jdbcgovernor.benchmarks.MarkdownTable.decimal;
import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.benchmarks.LoadRun;
import dev.jdbcgovernor.benchmarks.MarkdownTable;
import dev.jdbcgovernor.benchmarks.Options;
import dev.jdbcgovernor.benchmarks.Route;
import dev.jdbcgovernor.benchmarks.Samples;
import dev.jdbcgovernor.testing.Engine;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** What does a queue cost transactions that hold a lock while they wait for a slot? */
public final class HotRowRun implements LoadRun {
  private static final String CONDITIONS =
      """
      %d threads on a pool of %d run UPDATE, SELECT, UPDATE and COMMIT on one row, all three statements
      through a queue of 2. After %d s of warm-up each, the routes take turns in %d rounds of %d s. Figures
      are medians; a ratio compares with the ungoverned rate of the same round. Counts include the warm-up.
      """;

  private record Contender(Route route, HotRow row, Samples rates, Samples ratios) {
    Contender(Route route, HotRow row) {
      this(route, row, new Samples(), new Samples());
    }
  }

  private final Duration roundLength;
  private final Duration warmUp;
  private final int rounds;

  public HotRowRun(Options options) {
    roundLength = Duration.ofSeconds(options.number("seconds", 3, 1));
    warmUp = Duration.ofSeconds(options.number("warm-up-seconds", 10, 0));
    rounds = options.number("rounds", 5, 1);
  }

  @Override
  public String measure() throws Exception {
    MarkdownTable table =
        new MarkdownTable(
            2,
            "Server",
            "Route",
            "Transactions a second",
            "Ratio",
            "Lowest",
            "Highest",
            "Refusals",
            "Pool timeouts",
            "ANALYZE runs");
    compare("PostgreSQL", Engine.POSTGRESQL, table);
    compare("Through PgBouncer", Engine.PGBOUNCER, table);
    return table
        + "\n"
        + CONDITIONS.formatted(
            HotRow.THREADS, HotRow.POOL_SIZE, warmUp.toSeconds(), rounds, roundLength.toSeconds());
  }

  private void compare(String server, Engine engine, MarkdownTable table) throws Exception {
    try (HotRow ungoverned = new HotRow(engine, Route.UNGOVERNED);
        HotRow wrapped = new HotRow(engine, Route.WRAPPED_POOL);
        HotRow prefixed = new HotRow(engine, Route.PREFIX)) {
      List<Contender> contenders =
          List.of(
              new Contender(Route.UNGOVERNED, ungoverned),
              new Contender(Route.WRAPPED_POOL, wrapped),
              new Contender(Route.PREFIX, prefixed));
      System.err.println(server + ": warming up");
      for (Contender contender : contenders) {
        contender.row().run(warmUp);
      }
      for (int round = 0; round < rounds; round++) {
        System.err.printf("%s: round %d of %d%n", server, round + 1, rounds);
        runRound(contenders, round);
      }
      for (Contender contender : contenders) {
        addRow(table, server, contender);
      }
    }
  }

  /** Each round starts with another route, so that a drift in speed favours none. */
  private void runRound(List<Contender> contenders, int round) throws Exception {
    List<Contender> order = new ArrayList<>(contenders);
    Collections.rotate(order, round);
    Map<Route, Double> rates = new EnumMap<>(Route.class);
    for (Contender contender : order) {
      rates.put(contender.route(), contender.row().run(roundLength));
    }
    double ungoverned = requireNonNull(rates.get(Route.UNGOVERNED));
    for (Contender contender : contenders) {
      double rate = requireNonNull(rates.get(contender.route()));
      contender.rates().add(rate);
      contender.ratios().add(rate / ungoverned);
    }
  }

  private static void addRow(MarkdownTable table, String server, Contender contender)
      throws SQLException {
    table.row(
        server,
        contender.route(),
        decimal(contender.rates().median(), 0),
        decimal(contender.ratios().median(), 2),
        decimal(contender.ratios().min(), 2),
        decimal(contender.ratios().max(), 2),
        contender.row().failures.refusals(),
        contender.row().failures.poolTimeouts(),
        contender.row().analyzeRuns());
  }
}
