package dev.jdbcgovernor.benchmarks.statistics;

import static dev.jdbcgovernor.benchmarks.MarkdownTable.decimal;
import static java.util.Comparator.comparingDouble;

import dev.jdbcgovernor.benchmarks.LoadRun;
import dev.jdbcgovernor.benchmarks.MarkdownTable;
import dev.jdbcgovernor.benchmarks.Options;
import dev.jdbcgovernor.benchmarks.Route;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.TestDatabase;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Does automatic ANALYZE ever make an application read many more pages than it would without? */
public final class LifeCycleRun implements LoadRun {
  /** What a few scans of these small tables read. */
  private static final long ALLOWANCE = 500;

  private static final String CONDITIONS =
      """
      Pages that the application's statements read in the cycles with the seeds %d to %d. Each cycle is played
      in a new database on the bare driver, and in another through the governor with default settings. A
      ratio is governed over bare. The bound is twice the bare pages plus %d.
      """;

  /** The pages that each step of one cycle has read. */
  record Result(int seed, List<Long> bare, List<Long> governed, int runs) {
    long barePages() {
      return bare.stream().mapToLong(Long::longValue).sum();
    }

    long governedPages() {
      return governed.stream().mapToLong(Long::longValue).sum();
    }

    double ratio() {
      return (governedPages() + 1.0) / (barePages() + 1.0);
    }

    boolean isWithinBound() {
      return governedPages() <= 2 * barePages() + ALLOWANCE;
    }

    @Override
    public String toString() {
      return "Seed %d: %s%n  bare %s%n  governed %s"
          .formatted(seed, new LifeCycle(seed), bare, governed);
    }
  }

  private final int firstSeed;
  private final int cycles;

  public LifeCycleRun(Options options) {
    firstSeed = options.number("seed", 1, 0);
    cycles = options.number("cycles", 200, 1);
  }

  @Override
  public String measure() throws Exception {
    List<Result> results = new ArrayList<>();
    for (int seed = firstSeed; seed < firstSeed + cycles; seed++) {
      Result result = play(seed);
      System.err.printf("%s%n  ratio %.2f%n", result, result.ratio());
      results.add(result);
    }
    List<Result> beyond = results.stream().filter(result -> !result.isWithinBound()).toList();
    String markdown =
        tableOf(results, beyond.size())
            + "\n"
            + CONDITIONS.formatted(firstSeed, firstSeed + cycles - 1, ALLOWANCE);
    if (!beyond.isEmpty()) {
      throw new IllegalStateException(markdown + "\nBeyond the bound: " + beyond);
    }
    return markdown;
  }

  static Result play(int seed) throws SQLException, IOException {
    LifeCycle cycle = new LifeCycle(seed);
    List<Long> bare;
    try (TestDatabase db = Engine.POSTGRESQL.create();
        Connection connection = db.connect()) {
      bare = cycle.playOn(new LifeCycleShop(connection));
    }
    Route route = seed % 2 == 0 ? Route.WRAPPED_POOL : Route.PREFIX;
    try (TestDatabase db = Engine.POSTGRESQL.create();
        Route.Pool pool = route.openWithDefaults(db, 1)) {
      List<Long> governed;
      try (Connection connection = pool.connect()) {
        governed = cycle.playOn(new LifeCycleShop(connection));
      }
      return new Result(seed, bare, governed, LoggedAnalyze.readAll(pool).size());
    }
  }

  private static MarkdownTable tableOf(List<Result> results, int beyondBound) {
    List<Result> sorted = results.stream().sorted(comparingDouble(Result::ratio)).toList();
    MarkdownTable table =
        new MarkdownTable(
            0,
            "Cycles",
            "ANALYZE runs",
            "Bare pages",
            "Governed pages",
            "Lowest ratio",
            "Median ratio",
            "Highest ratio",
            "Beyond the bound");
    table.row(
        results.size(),
        decimal((double) results.stream().mapToLong(Result::runs).sum(), 0),
        decimal((double) results.stream().mapToLong(Result::barePages).sum(), 0),
        decimal((double) results.stream().mapToLong(Result::governedPages).sum(), 0),
        decimal(sorted.get(0).ratio(), 2),
        decimal(sorted.get(sorted.size() / 2).ratio(), 2),
        decimal(sorted.get(sorted.size() - 1).ratio(), 2),
        beyondBound);
    return table;
  }
}
