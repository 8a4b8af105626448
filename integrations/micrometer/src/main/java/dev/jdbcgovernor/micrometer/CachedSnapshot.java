package dev.jdbcgovernor.micrometer;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A snapshot that the meters of one scrape share, so that it is not taken once for each. */
final class CachedSnapshot<T> implements Supplier<T> {
  private static final long MAX_AGE = TimeUnit.MILLISECONDS.toNanos(50);

  private final Supplier<T> source;

  @GuardedBy("this")
  private @Nullable T value;

  @GuardedBy("this")
  private long takenAt;

  CachedSnapshot(Supplier<T> source) {
    this.source = source;
  }

  @Override
  public synchronized T get() {
    if (value == null || System.nanoTime() - takenAt > MAX_AGE) {
      value = source.get();
      takenAt = System.nanoTime();
    }
    return value;
  }

  /** Call this after making meters, so that their first reading is not older than they are. */
  synchronized void invalidate() {
    value = null;
  }
}
