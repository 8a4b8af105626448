package dev.jdbcgovernor.benchmarks.incidents;

import static dev.jdbcgovernor.benchmarks.MarkdownTable.decimal;

import dev.jdbcgovernor.benchmarks.Crew;
import dev.jdbcgovernor.benchmarks.LoadRun;
import dev.jdbcgovernor.benchmarks.MarkdownTable;
import dev.jdbcgovernor.benchmarks.Options;
import dev.jdbcgovernor.benchmarks.Route;
import dev.jdbcgovernor.benchmarks.Samples;
import dev.jdbcgovernor.testing.TestDatabase;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;

/** What does the pool gate cost a load that has only long or only short work? */
public final class UniformLoadRun implements LoadRun {
  private static final String CONDITIONS =
      """
      The pool has %d connections. After a warm-up, HikariCP alone and the governor with no rules take
      turns in %d rounds of %d ms. Figures are medians; a ratio compares the two within one round.
      """;

  /**
   * @param sleepSeconds the time of its query in the server, or 0 for a key lookup
   */
  private record Load(String label, int threads, double sleepSeconds) {}

  private static final List<Load> LOADS =
      List.of(
          new Load("Queries of 100 ms, 40 threads", 40, 0.1),
          new Load("Queries of 2 ms, 40 threads", 40, 0.002),
          new Load("Key lookups, 40 threads", 40, 0),
          new Load("Key lookups, 10 threads", 10, 0),
          new Load("Key lookups, 4 threads", 4, 0));

  private final Duration roundLength;
  private final int rounds;
  private final List<Load> loads;

  public UniformLoadRun(Options options) {
    roundLength = Duration.ofMillis(options.number("round-ms", 1500, 100));
    rounds = options.number("rounds", 11, 1);
    loads = options.anyOf("only", LOADS, Load::label);
  }

  @Override
  public String measure() throws Exception {
    MarkdownTable table =
        new MarkdownTable(
            1,
            "Load",
            "HikariCP alone, a second",
            "Governor, a second",
            "Ratio",
            "Lowest",
            "Highest");
    try (TestDatabase db = IncidentsRun.createDatabase()) {
      for (Load load : loads) {
        System.err.println(load.label());
        try (Route.Pool bare = Route.UNGOVERNED.openWithDefaults(db, Setup.POOL_SIZE);
            Route.Pool governed = Route.WRAPPED_POOL.openWithDefaults(db, Setup.POOL_SIZE)) {
          compare(load, bare, governed, table);
        }
      }
    }
    return table + "\n" + CONDITIONS.formatted(Setup.POOL_SIZE, rounds, roundLength.toMillis());
  }

  private void compare(Load load, Route.Pool bare, Route.Pool governed, MarkdownTable table)
      throws Exception {
    // Many threads would leave the JIT's own threads no time.
    Load alone = new Load(load.label(), 1, 0);
    for (Route.Pool pool : List.of(bare, governed)) {
      rate(alone, pool, Duration.ofSeconds(2));
      rate(load, pool, Duration.ofSeconds(load.sleepSeconds() == 0 ? 5 : 1));
      rate(alone, pool, Duration.ofSeconds(2));
    }
    Samples bareRates = new Samples();
    Samples governedRates = new Samples();
    Samples ratios = new Samples();
    for (int round = 0; round < rounds; round++) {
      boolean bareFirst = round % 2 == 0;
      double first = rate(load, bareFirst ? bare : governed, roundLength);
      double second = rate(load, bareFirst ? governed : bare, roundLength);
      bareRates.add(bareFirst ? first : second);
      governedRates.add(bareFirst ? second : first);
      ratios.add(bareFirst ? second / first : first / second);
    }
    table.row(
        load.label(),
        decimal(bareRates.median(), 0),
        decimal(governedRates.median(), 0),
        decimal(ratios.median(), 2),
        decimal(ratios.min(), 2),
        decimal(ratios.max(), 2));
  }

  private static double rate(Load load, Route.Pool pool, Duration length) throws Exception {
    LongAdder done = new LongAdder();
    long start = System.nanoTime();
    Crew crew = new Crew(length);
    crew.add(
        load.threads(),
        () -> {
          try (Connection connection = pool.connect()) {
            if (load.sleepSeconds() == 0) {
              Incident.execute(connection, Incident.LOOKUP);
            } else {
              Incident.sleep(connection, load.sleepSeconds());
            }
          }
          done.increment();
        });
    crew.await();
    return done.sum() * 1e9 / (System.nanoTime() - start);
  }
}
