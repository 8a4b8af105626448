package dev.jdbcgovernor.internal.plan;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.jdbcgovernor.internal.concurrent.Worker;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Decides which executions of one digest are timed.
 *
 * <p>Two clock reads and a histogram would be half of what the governor adds to a quick statement.
 * So while a digest runs over ten thousand times a second, in under a millisecond, only one
 * execution in 64 is timed, and it stands for those since the last one. All of them are counted.
 * The others read a clock that ticks every 10 ms, so that a slow execution is still noticed, and
 * stands for itself. That clock ticks only while some digest is this frequent.
 */
public final class TimingSampler {
  private static final int SAMPLE_MASK = 63;
  private static final long WINDOW = TimeUnit.MILLISECONDS.toNanos(100);
  private static final long FREQUENT_INTERVAL = TimeUnit.MICROSECONDS.toNanos(100);
  private static final long QUICK = TimeUnit.MILLISECONDS.toNanos(1);

  private static final Duration TICK = Duration.ofMillis(10);
  private static final long KEEP_TICKING = TimeUnit.MILLISECONDS.toNanos(500);

  /** Two readings that are further apart than this were not merely on both sides of a tick. */
  private static final long RESOLUTION = TimeUnit.MILLISECONDS.toNanos(25);

  private static final long STOPPED = Long.MIN_VALUE;
  private static volatile long lastTick = STOPPED;

  @GuardedBy("TimingSampler.class")
  private static @Nullable Worker ticker;

  @GuardedBy("TimingSampler.class")
  private static long lastNeeded;

  private final LongAdder skipped = new LongAdder();
  private volatile boolean sampling;

  // Its DigestTotals owns these, and guards them.
  private long usualTime;
  private long windowStart;
  private long skippedBeforeWindow;
  private long timedInWindow;
  private long timeInWindow;

  TimingSampler(long now) {
    this.windowStart = now;
  }

  /** {@link System#nanoTime}, or while the clock ticks, what that was at the last tick. */
  public static long now() {
    long tick = lastTick;
    return tick != STOPPED ? tick : System.nanoTime();
  }

  /** Whether so little time has passed since {@link #now} that it cannot be told from none. */
  public static boolean isRecent(long time) {
    return now() - time < RESOLUTION;
  }

  /**
   * Stops the clock's thread, and returns it if there was one. A frequent digest starts it again.
   */
  public static synchronized Optional<Worker> stopClock() {
    Optional<Worker> ending = Optional.ofNullable(ticker);
    ticker = null;
    lastTick = STOPPED;
    ending.ifPresent(Worker::stop);
    return ending;
  }

  /** Whether every execution that takes this long is noticed, also one that is not timed. */
  static boolean notices(long nanos) {
    return nanos >= 2 * RESOLUTION;
  }

  boolean skipsNext() {
    return sampling && (ThreadLocalRandom.current().nextInt() & SAMPLE_MASK) != 0;
  }

  void countSkipped() {
    skipped.increment();
  }

  long skipped() {
    return skipped.sum();
  }

  /** The time that each skipped execution is taken to have had. */
  long usualTime() {
    return usualTime;
  }

  void addSample(long took, boolean failed, long now) {
    if (!failed && took < RESOLUTION) {
      usualTime = took;
    }
    timedInWindow++;
    timeInWindow += took;
    long untimed = skipped() - skippedBeforeWindow;
    long calls = timedInWindow + untimed;
    if (now - windowStart >= WINDOW || calls >= WINDOW / FREQUENT_INTERVAL) {
      sampling =
          now - windowStart < calls * FREQUENT_INTERVAL
              && timeInWindow + untimed * usualTime < calls * QUICK;
      if (sampling) {
        keepTicking(now);
      }
      windowStart = now;
      skippedBeforeWindow += untimed;
      timedInWindow = 0;
      timeInWindow = 0;
    }
  }

  void stopSampling() {
    sampling = false;
  }

  private static synchronized void keepTicking(long now) {
    lastNeeded = now;
    if (ticker == null) {
      Worker started = Worker.forApplicationCode("jdbc-governor-clock");
      ticker = started;
      started.schedule(() -> tick(started), Duration.ZERO);
    }
  }

  private static synchronized void tick(Worker own) {
    long now = System.nanoTime();
    if (own == ticker && now - lastNeeded > KEEP_TICKING) {
      stopClock();
    } else if (own == ticker) {
      lastTick = now;
      own.schedule(() -> tick(own), TICK);
    }
  }
}
