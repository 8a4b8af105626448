package dev.jdbcgovernor.benchmarks.policies;

import static dev.jdbcgovernor.benchmarks.MarkdownTable.decimal;
import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.benchmarks.Crew;
import dev.jdbcgovernor.benchmarks.LoadRun;
import dev.jdbcgovernor.benchmarks.MarkdownTable;
import dev.jdbcgovernor.benchmarks.Route;
import dev.jdbcgovernor.benchmarks.Samples;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * {@code max_concurrency: auto} beside fixed limits, on a server that has only its processor to
 * give.
 */
record AutoLimit(Duration length) implements LoadRun {
  private static final int THREADS = 40;
  private static final String TWO_CORES = "0,1";
  private static final String ELAPSED =
      "SELECT extract(epoch FROM clock_timestamp() - statement_timestamp()) * 1000 FROM ";
  private static final String QUICK =
      ELAPSED + "(SELECT count(*) FROM generate_series(1, 20000)) work";
  private static final String SLOW =
      ELAPSED + "(SELECT sum(sqrt(n)) FROM generate_series(1, 100000) n) work";

  private record Result(double perSecond, double p99, double meanLimit) {}

  @Override
  public String measure() throws Exception {
    Map<String, Result> results = new LinkedHashMap<>();
    for (String limit : List.of("-1", "1", "2", "3", "4", "8", "16")) {
      try (Bench bench = open(limit)) {
        results.put(limit.equals("-1") ? "None" : limit, load(bench, TWO_CORES));
      }
    }
    double best =
        results.entrySet().stream()
            .filter(entry -> !entry.getKey().equals("None"))
            .mapToDouble(entry -> entry.getValue().perSecond())
            .max()
            .orElseThrow();
    try (Bench bench = open("auto")) {
      results.put("`auto`", load(bench, TWO_CORES));
      results.put("`auto`, the server cut to one core", load(bench, "0"));
      results.put("`auto`, back on two", load(bench, TWO_CORES));
    }
    double unlimited = requireNonNull(results.get("None")).p99();
    MarkdownTable table =
        new MarkdownTable(
            1,
            "Limit",
            "Mean limit",
            "Statements a second",
            "Of the best fixed",
            "Execution p99",
            "Of that with none");
    results.forEach(
        (name, result) ->
            table.row(
                name,
                result.meanLimit() < 0 ? "" : decimal(result.meanLimit(), 1),
                decimal(result.perSecond(), 0),
                decimal(100 * result.perSecond() / best, 0) + "%",
                decimal(result.p99(), 0),
                decimal(result.p99() / unlimited, 2)));
    return table
        + "\n%d threads on a pool of as many run processor-bound statements, every fifth a slow one, on a server that `taskset` holds to two cores. Each row is %d s, after %d s to settle. Execution is timed by the server, in milliseconds.\n"
            .formatted(THREADS, length.toSeconds(), settling().toSeconds());
  }

  private Duration settling() {
    return length.dividedBy(2);
  }

  private static Bench open(String limit) throws SQLException, IOException {
    return new Bench(
        Route.WRAPPED_POOL, THREADS, "default_queue: {max_concurrency: " + limit + "}");
  }

  private Result load(Bench bench, String cores) throws Exception {
    confine(bench, cores);
    Crew crew = new Crew(settling().plus(length));
    AtomicInteger started = new AtomicInteger();
    Samples times = new Samples();
    List<Integer> limits = new ArrayList<>();
    crew.add(
        THREADS,
        () -> {
          double millis =
              Double.parseDouble(bench.query(started.incrementAndGet() % 5 == 0 ? SLOW : QUICK));
          if (crew.isOlderThan(settling()) && !crew.isOver()) {
            synchronized (times) {
              times.add(millis);
            }
          }
        });
    crew.add(
        1,
        () -> {
          Thread.sleep(50);
          if (crew.isOlderThan(settling())) {
            limits.add(bench.defaultQueue().limit());
          }
        });
    crew.await();
    return new Result(
        (double) times.count() / length.toSeconds(),
        times.percentile(99),
        limits.stream().mapToInt(limit -> limit).average().orElseThrow());
  }

  /** The server is this run's own, and so are the processes that serve its database. */
  private static void confine(Bench bench, String cores) throws Exception {
    try (Connection admin = bench.db.connectAsAdmin();
        Statement statement = admin.createStatement();
        ResultSet pids =
            statement.executeQuery(
                "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND backend_type = 'client backend'")) {
      while (pids.next()) {
        Process taskset =
            new ProcessBuilder("taskset", "-pc", cores, pids.getString(1))
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        if (taskset.waitFor() != 0 && ProcessHandle.of(pids.getLong(1)).isPresent()) {
          throw new IllegalStateException("taskset could not confine the server");
        }
      }
    }
  }
}
