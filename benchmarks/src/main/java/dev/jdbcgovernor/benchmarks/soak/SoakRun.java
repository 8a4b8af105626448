package dev.jdbcgovernor.benchmarks.soak;

import dev.jdbcgovernor.benchmarks.Heap;
import dev.jdbcgovernor.benchmarks.LoadRun;
import dev.jdbcgovernor.benchmarks.NewJvm;
import dev.jdbcgovernor.benchmarks.Options;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Does the governor stay up, and leak nothing? Runs a {@link Soak} in a JVM with a small heap. */
public final class SoakRun implements LoadRun {
  private static final Duration TIME_TO_WIND_UP = Duration.ofMinutes(5);

  private final int seconds;
  private final int seed;

  public SoakRun(Options options) {
    seconds = options.number("seconds", 600, 10);
    seed = options.number("seed", ThreadLocalRandom.current().nextInt(1_000_000), 0);
  }

  @Override
  public String measure() throws Exception {
    System.err.printf("Soaking for %d s with --seed=%d%n", seconds, seed);
    return NewJvm.run(
        SoakRun.class,
        Heap.SMALL,
        "",
        List.of("" + seconds, "" + seed),
        TIME_TO_WIND_UP.plusSeconds(seconds));
  }

  public static void main(String[] args) throws Exception {
    Soak.Result result =
        Soak.run(Duration.ofSeconds(Long.parseLong(args[0])), Long.parseLong(args[1]));
    System.out.print(result.markdown());
    result.faults().forEach(fault -> System.out.println("FAULT: " + fault));
    System.exit(result.faults().isEmpty() ? 0 : 1);
  }
}
