package dev.jdbcgovernor.benchmarks.scale;

import dev.jdbcgovernor.benchmarks.Heap;
import dev.jdbcgovernor.benchmarks.LoadRun;
import dev.jdbcgovernor.benchmarks.NewJvm;
import dev.jdbcgovernor.benchmarks.Options;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Does anything grow that should not? Each dimension has a JVM of its own, with a small heap. */
public final class ScaleRun implements LoadRun {
  private static final int FIRST_JAVA_WITH_VIRTUAL_THREADS = 21;
  private static final Duration PATIENCE = Duration.ofHours(1);

  private final int percent;
  private final List<String> dimensions;

  public ScaleRun(Options options) {
    percent = options.number("size-percent", 100, 1);
    dimensions = options.only(List.of("statements", "tables", "threads"), Function.identity());
  }

  @Override
  public String measure() throws Exception {
    List<String> sections = new ArrayList<>();
    for (String dimension : dimensions) {
      System.err.println("Many " + dimension);
      if (dimension.equals("threads")
          && Runtime.version().feature() < FIRST_JAVA_WITH_VIRTUAL_THREADS) {
        sections.add("Virtual threads were left out: set JAVA_HOME to a JDK 25.\n");
      } else {
        sections.add(
            NewJvm.run(ScaleRun.class, Heap.SMALL, "", List.of(dimension, "" + percent), PATIENCE));
      }
    }
    return String.join("\n", sections);
  }

  public static void main(String[] args) throws Exception {
    Logger.getLogger("").setLevel(Level.WARNING);
    int percent = Integer.parseInt(args[1]);
    LoadRun run =
        switch (args[0]) {
          case "statements" -> new ManyStatements(10_000 * percent);
          case "tables" -> new ManyTables(10 * percent);
          default -> new ManyThreads(100 * percent);
        };
    System.out.print(run.measure());
  }
}
