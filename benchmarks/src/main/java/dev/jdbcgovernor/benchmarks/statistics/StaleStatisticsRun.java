package dev.jdbcgovernor.benchmarks.statistics;

import static dev.jdbcgovernor.benchmarks.MarkdownTable.decimal;

import dev.jdbcgovernor.benchmarks.LoadRun;
import dev.jdbcgovernor.benchmarks.MarkdownTable;
import dev.jdbcgovernor.benchmarks.Options;
import dev.jdbcgovernor.benchmarks.Route;
import dev.jdbcgovernor.benchmarks.Samples;
import dev.jdbcgovernor.testing.StaleStatistics;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** How much faster is the query after a load, if nobody runs ANALYZE by hand? */
public final class StaleStatisticsRun implements LoadRun {
  private static final int WARM_UP_ROUNDS = 2;
  private static final String CONDITIONS =
      """
      Milliseconds for the query that follows each script's load, including its wait for ANALYZE; a ratio
      is the bare driver's time over ours. Each measurement has a new database and a new pool of 1.
      Settings are the defaults, but for analyze_in_transaction in open-transaction, and analyze_function
      for the other role. "Warm" and "Bare" are medians of %d rounds, in a JVM that has first run the script
      %d times. "Cold" is one run in a new JVM, whose first statements are the load and the query.
      """;

  private record Contender(StaleQuery query, Samples millis) {}

  private final int rounds;
  private final List<StaleStatistics> scripts;

  public StaleStatisticsRun(Options options) {
    rounds = options.number("rounds", 3, 1);
    scripts = options.only(List.of(StaleStatistics.values()), StaleStatisticsRun::nameOf);
  }

  @Override
  public String measure() throws Exception {
    MarkdownTable table =
        new MarkdownTable(3, "Script", "Route", "As", "Bare", "Warm", "Ratio", "Cold", "Ratio");
    for (StaleStatistics script : scripts) {
      compare(script, table);
    }
    return table + "\n" + CONDITIONS.formatted(rounds, WARM_UP_ROUNDS * 4);
  }

  private void compare(StaleStatistics script, MarkdownTable table) throws Exception {
    List<Contender> contenders = new ArrayList<>();
    for (Route route : List.of(Route.WRAPPED_POOL, Route.PREFIX)) {
      contenders.add(new Contender(new StaleQuery(script, route, true), new Samples()));
      contenders.add(new Contender(new StaleQuery(script, route, false), new Samples()));
    }
    System.err.println(nameOf(script) + ": warming up");
    for (int round = 0; round < WARM_UP_ROUNDS; round++) {
      for (Contender contender : contenders) {
        contender.query().millisInThisJvm();
      }
    }
    Samples bare = new Samples();
    for (int round = 0; round < rounds; round++) {
      System.err.printf("%s: round %d of %d%n", nameOf(script), round + 1, rounds);
      bare.add(new StaleQuery(script, Route.UNGOVERNED, true).millisInThisJvm());
      for (Contender contender : contenders) {
        contender.millis().add(contender.query().millisInThisJvm());
      }
    }
    System.err.println(nameOf(script) + ": in new JVMs");
    for (Contender contender : contenders) {
      double warm = contender.millis().median();
      double cold = contender.query().millisInNewJvm();
      table.row(
          nameOf(script),
          contender.query().route(),
          contender.query().asOwner() ? "Owner" : "Other role",
          decimal(bare.median(), 0),
          decimal(warm, 0),
          decimal(bare.median() / warm, 1),
          decimal(cold, 0),
          decimal(bare.median() / cold, 1));
    }
  }

  private static String nameOf(StaleStatistics script) {
    return script.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
