package dev.jdbcgovernor.internal.runtime;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.jdbcgovernor.internal.database.OwnConnections;
import dev.jdbcgovernor.internal.util.Log;
import java.lang.System.Logger.Level;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Remembers which function names may have side effects. It asks the first endpoint, because a
 * replica may not have a new function yet.
 *
 * <p>A statement waits for a name that is new, was last read a minute ago, or was read before DDL
 * passed through the governor. Names that are in use are read again in the background.
 */
public final class FunctionCatalog {
  private static final int MAX_ENTRIES = 20_000;
  private static final long REFRESH_AFTER = Duration.ofSeconds(5).toNanos();
  private static final Duration FORGET_AFTER = Duration.ofMinutes(1);
  private static final Duration MAX_WAIT = Duration.ofSeconds(2);

  public enum Verdict {
    HARMLESS,
    SIDE_EFFECTS,
    /** The catalog could not be read. */
    UNKNOWN
  }

  /**
   * @param askedAt when it was read, or when its last refresh began
   */
  private record Entry(boolean hasSideEffects, long epoch, AtomicLong askedAt) {
    boolean claimRefresh(long now) {
      long last = askedAt.get();
      return now - last > REFRESH_AFTER && askedAt.compareAndSet(last, now);
    }
  }

  private final DatabaseUser user;
  private final Cache<String, Entry> entries =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumSize(MAX_ENTRIES)
          .expireAfterWrite(FORGET_AFTER)
          .build();

  FunctionCatalog(DatabaseUser user) {
    this.user = user;
  }

  /**
   * Gives one verdict for all the names.
   *
   * @param application gives the application's connection, if it may be asked in place of ours
   */
  public Verdict judge(Set<String> written, Supplier<@Nullable Connection> application) {
    if (written.isEmpty()) {
      return Verdict.HARMLESS;
    }
    Set<String> names =
        written.stream().map(name -> name.toLowerCase(Locale.ROOT)).collect(Collectors.toSet());
    Verdict known = cached(names);
    if (known != null) {
      refreshIfDue(names);
      return known;
    }
    try {
      return lookUp(names, application);
    } catch (SQLException | RuntimeException e) {
      Log.sometimes(
          Level.WARNING,
          this,
          () ->
              "Could not look up functions in the catalog ("
                  + Log.codeOf(e)
                  + "); statements that call them are taken to have side effects");
      return Verdict.UNKNOWN;
    }
  }

  private Verdict lookUp(Set<String> names, Supplier<@Nullable Connection> application)
      throws SQLException {
    try {
      return user.ownConnections().ask(own -> readOnce(own, names), MAX_WAIT);
    } catch (SQLException e) {
      Connection local = application.get();
      if (local == null) {
        throw e;
      }
      return readOnce(local, names);
    }
  }

  /** Null if some name has no entry that is still valid. */
  private @Nullable Verdict cached(Set<String> names) {
    boolean sideEffects = false;
    for (String name : names) {
      Entry entry = entries.getIfPresent(name);
      if (entry == null || entry.epoch() != user.catalogEpoch()) {
        return null;
      }
      sideEffects |= entry.hasSideEffects();
    }
    return sideEffects ? Verdict.SIDE_EFFECTS : Verdict.HARMLESS;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // After a failure, a later statement tries again.
  private void refreshIfDue(Set<String> names) {
    long now = System.nanoTime();
    boolean due = false;
    for (Entry entry : entries.getAllPresent(names).values()) {
      due |= entry.claimRefresh(now);
    }
    if (due && user.ownConnections().isAvailable()) {
      user.ownConnections().submit(OwnConnections.Lane.MAINTENANCE, own -> read(own, names));
    }
  }

  /** A flood of one new statement causes many look-ups, and the first answers them all. */
  private Verdict readOnce(Connection own, Set<String> names) throws SQLException {
    Verdict known = cached(names);
    return known != null ? known : read(own, names);
  }

  private Verdict read(Connection own, Set<String> names) throws SQLException {
    long epoch = user.catalogEpoch();
    Set<String> found = user.vendor().functionsWithSideEffects(own, names);
    for (String name : names) {
      entries.put(name, new Entry(found.contains(name), epoch, new AtomicLong(System.nanoTime())));
    }
    return found.isEmpty() ? Verdict.HARMLESS : Verdict.SIDE_EFFECTS;
  }
}
