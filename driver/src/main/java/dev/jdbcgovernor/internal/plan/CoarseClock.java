package dev.jdbcgovernor.internal.plan;

import dev.jdbcgovernor.internal.concurrent.Worker;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * {@link System#nanoTime} as of the last tick, for statements so frequent that reading the real
 * clock would be a large part of their cost. It ticks only while there are such statements.
 */
public final class CoarseClock {
  /** What {@link #lastTick} returns while it stands still. */
  public static final long STOPPED = Long.MIN_VALUE;

  /** Two readings further apart than this were not merely on both sides of a tick. */
  public static final long RESOLUTION = TimeUnit.MILLISECONDS.toNanos(25);

  private static final Duration TICK = Duration.ofMillis(10);
  private static final long LINGER = TimeUnit.MILLISECONDS.toNanos(500);

  private static volatile long lastTick = STOPPED;

  // Guarded by the class.
  private static @Nullable Worker ticker;
  private static long lastWanted;

  private CoarseClock() {}

  public static long lastTick() {
    return lastTick;
  }

  /** The last tick, or the exact time while it stands still. */
  public static long now() {
    long time = lastTick;
    return time != STOPPED ? time : System.nanoTime();
  }

  /** Keeps it ticking for half a second. */
  public static synchronized void want(long now) {
    lastWanted = now;
    if (ticker == null) {
      Worker started = Worker.forApplicationCode("jdbc-governor-clock");
      ticker = started;
      started.schedule(() -> tick(started), Duration.ZERO);
    }
  }

  /** Returns its worker, if it had one. Whoever still needs it starts it again. */
  public static synchronized Optional<Worker> stop() {
    Optional<Worker> ending = Optional.ofNullable(ticker);
    ticker = null;
    lastTick = STOPPED;
    ending.ifPresent(Worker::stop);
    return ending;
  }

  private static synchronized void tick(Worker own) {
    long now = System.nanoTime();
    if (own == ticker && now - lastWanted > LINGER) {
      stop();
    } else if (own == ticker) {
      lastTick = now;
      own.schedule(() -> tick(own), TICK);
    }
  }
}
