package dev.jdbcgovernor.internal.statistics;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.core.IntervalFunction;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** One user's attempts to analyze one table, which back off while they fail. Thread-safe. */
public final class AnalyzeAttempts {
  private static final Duration FIRST_PAUSE = Duration.ofSeconds(1);
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);

  private final LongSupplier clock;

  /** Made at the first failure, since most tables never have one. */
  @GuardedBy("this")
  private @Nullable CircuitBreaker breaker;

  @GuardedBy("this")
  private Outcome lastOutcome = Outcome.DONE;

  @GuardedBy("this")
  private long listDuration;

  @GuardedBy("this")
  private long fullDuration;

  public AnalyzeAttempts(LongSupplier clock) {
    this.clock = clock;
  }

  public synchronized boolean areAllowed() {
    if (breaker == null) {
      return true;
    }
    boolean allowed = breaker.tryAcquirePermission();
    if (allowed) {
      breaker.releasePermission();
    }
    return allowed;
  }

  /** How long a run of this kind took last time, or 0 if there was none. */
  public synchronized long expectedDuration(DueAnalyze due) {
    return due.columns().isEmpty() ? fullDuration : listDuration;
  }

  /**
   * Returns whether the run is worth logging: it succeeded, or failed in another way than the run
   * before.
   */
  public synchronized boolean record(AnalyzeRun run) {
    if (run.outcome() == Outcome.DONE && run.due().columns().isEmpty()) {
      fullDuration = run.duration().toNanos();
    } else if (run.outcome() == Outcome.DONE) {
      listDuration = run.duration().toNanos();
    }
    boolean worthLogging = run.outcome() == Outcome.DONE || run.outcome() != lastOutcome;
    record(run.outcome());
    return worthLogging;
  }

  /** For a partitioned table, whose attempt ends as the runs on its partitions did. */
  public synchronized void record(Outcome outcome) {
    lastOutcome = outcome;
    if (outcome == Outcome.DONE) {
      breaker = null;
    } else {
      breaker = breaker != null ? breaker : newBreaker();
      breaker.onError(0, TimeUnit.NANOSECONDS, new IllegalStateException(outcome.name()));
    }
  }

  private CircuitBreaker newBreaker() {
    InstantSource time = () -> Instant.EPOCH.plusNanos(clock.getAsLong());
    return CircuitBreaker.of(
        "analyze",
        CircuitBreakerConfig.custom()
            .slidingWindowSize(1)
            .minimumNumberOfCalls(1)
            .permittedNumberOfCallsInHalfOpenState(1)
            .waitIntervalFunctionInOpenState(
                IntervalFunction.ofExponentialBackoff(FIRST_PAUSE, 2, LONGEST_PAUSE))
            .clock(time.withZone(ZoneOffset.UTC))
            .build());
  }
}
