package dev.jdbcgovernor.benchmarks.overhead;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/** Has JMH run one {@link Duel}. */
final class Forks {
  private static final int WARM_UP_SLICE_MILLIS = 100;

  private final List<String> jvmArgs;
  private final int lengthPercent;

  Forks(List<String> jvmArgs, int lengthPercent) {
    this.jvmArgs =
        Stream.concat(Stream.of("-Xms512m", "-Xmx512m", "-XX:+AlwaysPreTouch"), jvmArgs.stream())
            .toList();
    this.lengthPercent = lengthPercent;
    // The lock is for the whole machine, and would fail a build beside somebody's benchmark.
    System.setProperty("jmh.ignoreLock", "true");
  }

  void run(Case row, Contender contender, Target server, Pairs into) throws IOException {
    Path log = Files.createTempFile("governor-jmh-", ".log");
    OptionsBuilder options = new OptionsBuilder();
    options
        .include(Statements.class.getName() + "." + row.workload().method + "$")
        .param("workload", row.workload().name())
        .param("contender", contender.name())
        .param("kind", row.kind().name())
        .param("url", server.url())
        .param("user", server.user())
        .param("password", server.password())
        .mode(Mode.Throughput)
        .timeUnit(TimeUnit.NANOSECONDS)
        .threads(row.threads())
        .forks(1)
        .jvmArgs(jvmArgs.toArray(String[]::new))
        .warmupTime(TimeValue.milliseconds(WARM_UP_SLICE_MILLIS))
        .warmupIterations(slices(row.warmUpMillis(), WARM_UP_SLICE_MILLIS))
        .measurementTime(TimeValue.milliseconds(row.sliceMillis()))
        .measurementIterations(slices(row.measuredMillis(contender), row.sliceMillis()))
        .addProfiler(GCProfiler.class)
        .shouldFailOnError(true)
        .output(log.toString());
    try {
      List<IterationResult> slices =
          new Runner(options.build())
              .runSingle().getBenchmarkResults().stream()
                  .flatMap(fork -> fork.getIterationResults().stream())
                  .toList();
      for (int i = 0; i < slices.size(); i += 2) {
        int baseline = Duel.isBaseline(i) ? i : i + 1;
        into.add(cost(slices.get(baseline)), cost(slices.get(baseline ^ 1)));
      }
    } catch (RunnerException e) {
      throw new IOException("The fork failed; its output is in " + log, e);
    }
    Files.delete(log);
  }

  /** A whole number of ABBA turns. */
  private int slices(int totalMillis, int sliceMillis) {
    return 4 * (int) Math.ceil(totalMillis * (lengthPercent / 100.0) / sliceMillis / 4);
  }

  private static Pairs.Cost cost(IterationResult slice) {
    // The profiler leaves the figure out where nothing was allocated.
    var bytes = slice.getSecondaryResults().get("gc.alloc.rate.norm");
    return new Pairs.Cost(
        1 / slice.getPrimaryResult().getScore(), bytes == null ? 0 : bytes.getScore());
  }
}
