package dev.jdbcgovernor.benchmarks.largesql;

import static dev.jdbcgovernor.benchmarks.MarkdownTable.decimal;

import dev.jdbcgovernor.benchmarks.LoadRun;
import dev.jdbcgovernor.benchmarks.MarkdownTable;
import dev.jdbcgovernor.benchmarks.Options;
import dev.jdbcgovernor.benchmarks.Route;
import dev.jdbcgovernor.benchmarks.Samples;
import dev.jdbcgovernor.benchmarks.largesql.LargeSqlJvm.Timing;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.TestDatabase;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** How much time does the governor add to a very large statement? */
public final class LargeSqlRun implements LoadRun {
  private static final String CONDITIONS =
      """
      Milliseconds, as medians over %d rounds. Each round starts a JVM with a heap of %d MB for each
      route, connects, and runs the statement %d times with new literals. "First" includes loading the
      parser and reading the catalog. The governed columns give the time added to the bare driver's.
      H2 runs in that same heap, with its query cache off.
      """;

  /** What one route did with one statement, over all rounds. */
  private record Results(Route route, Samples first, Samples later, Set<String> outcomes) {
    Results(Route route) {
      this(route, new Samples(), new Samples(), new TreeSet<>());
    }

    void add(List<Timing> timings) {
      first.add(timings.get(0).millis());
      timings.stream().skip(1).forEach(timing -> later.add(timing.millis()));
      timings.forEach(timing -> outcomes.add(timing.outcome()));
    }
  }

  private final int rounds;
  private final List<Engine> engines;

  public LargeSqlRun(Options options) {
    rounds = options.number("rounds", 3, 1);
    engines = options.only(List.of(Engine.H2, Engine.POSTGRESQL, Engine.MARIADB), Engine::name);
  }

  @Override
  public String measure() throws Exception {
    MarkdownTable table =
        new MarkdownTable(
            3,
            "Database",
            "Statement",
            "Outcome",
            "First: bare",
            "wrapped pool",
            "URL prefix",
            "Later: bare",
            "wrapped pool",
            "URL prefix");
    for (Engine engine : engines) {
      try (TestDatabase db = engine.create()) {
        for (LargeStatement statement : LargeStatement.values()) {
          System.err.println(engine + ": " + statement);
          compare(db, statement, table);
        }
      }
    }
    return table
        + "\n"
        + CONDITIONS.formatted(rounds, LargeSqlJvm.HEAP_MEGABYTES, LargeSqlJvm.EXECUTIONS);
  }

  private void compare(TestDatabase db, LargeStatement statement, MarkdownTable table)
      throws Exception {
    Results bare = new Results(Route.UNGOVERNED);
    Results wrapped = new Results(Route.WRAPPED_POOL);
    Results prefixed = new Results(Route.PREFIX);
    // Unrecorded, or the first route would pay for the server's cold start.
    LargeSqlJvm.fork(db, Route.UNGOVERNED, statement);
    for (int round = 0; round < rounds; round++) {
      for (Results results : List.of(bare, wrapped, prefixed)) {
        results.add(LargeSqlJvm.fork(db, results.route(), statement));
      }
    }
    boolean alike =
        bare.outcomes().equals(wrapped.outcomes()) && bare.outcomes().equals(prefixed.outcomes());
    table.row(
        db.engine(),
        statement,
        alike
            ? String.join(" or ", bare.outcomes())
            : "differs: bare %s, wrapped pool %s, URL prefix %s"
                .formatted(bare.outcomes(), wrapped.outcomes(), prefixed.outcomes()),
        decimal(bare.first().median(), 0),
        added(wrapped.first(), bare.first()),
        added(prefixed.first(), bare.first()),
        decimal(bare.later().median(), 0),
        added(wrapped.later(), bare.later()),
        added(prefixed.later(), bare.later()));
  }

  private static String added(Samples governed, Samples bare) {
    double millis = governed.median() - bare.median();
    return (millis < 0 ? "" : "+") + decimal(millis, 0);
  }
}
