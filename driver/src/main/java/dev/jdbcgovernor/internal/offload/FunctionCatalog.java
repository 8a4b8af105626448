package dev.jdbcgovernor.internal.offload;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.jdbcgovernor.internal.database.OwnConnections;
import dev.jdbcgovernor.internal.execution.Session;
import dev.jdbcgovernor.internal.runtime.DatabaseUser;
import dev.jdbcgovernor.internal.util.Log;
import java.lang.System.Logger.Level;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Remembers which function names may have side effects. It asks the first endpoint, because a
 * replica may not have a new function yet.
 *
 * <p>A statement waits for a name that is new, was last read a minute ago, or was read before DDL
 * passed through the governor. Names that are in use are read again in the background.
 */
final class FunctionCatalog {
  private static final int MAX_ENTRIES = 20_000;
  private static final long REFRESH_AFTER = Duration.ofSeconds(5).toNanos();
  private static final Duration FORGET_AFTER = Duration.ofMinutes(1);
  private static final Duration MAX_WAIT = Duration.ofSeconds(2);

  enum Verdict {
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

  private final Cache<String, Entry> entries =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumSize(MAX_ENTRIES)
          .expireAfterWrite(FORGET_AFTER)
          .build();

  /** Gives one verdict for all the names. */
  Verdict judge(Set<String> written, Session session) {
    if (written.isEmpty()) {
      return Verdict.HARMLESS;
    }
    Set<String> names =
        written.stream().map(name -> name.toLowerCase(Locale.ROOT)).collect(Collectors.toSet());
    DatabaseUser user = session.dataSource().databaseUser();
    Verdict known = cached(names, user);
    if (known != null) {
      refreshIfDue(names, user);
      return known;
    }
    try {
      return lookUp(names, user, session);
    } catch (SQLException | RuntimeException e) {
      Log.sometimes(
          Level.WARNING,
          this,
          () ->
              "Could not look up functions in the catalog ("
                  + Log.codeOf(e)
                  + "); statements that call them are not offloaded");
      return Verdict.UNKNOWN;
    }
  }

  /** Without a connection of ours it asks the application's, if that has no transaction to harm. */
  private Verdict lookUp(Set<String> names, DatabaseUser user, Session session)
      throws SQLException {
    try {
      return user.ownConnections().ask(own -> readOnce(own, names, user), MAX_WAIT);
    } catch (SQLException e) {
      Connection local = session.inTransaction() ? null : session.connectionIfUnnoticed();
      if (local == null) {
        throw e;
      }
      return readOnce(local, names, user);
    }
  }

  /** Null if some name has no entry that is still valid. */
  private @Nullable Verdict cached(Set<String> names, DatabaseUser user) {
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
  private void refreshIfDue(Set<String> names, DatabaseUser user) {
    long now = System.nanoTime();
    boolean due = false;
    for (Entry entry : entries.getAllPresent(names).values()) {
      due |= entry.claimRefresh(now);
    }
    if (due && user.ownConnections().isAvailable()) {
      user.ownConnections().submit(OwnConnections.Lane.MAINTENANCE, own -> read(own, names, user));
    }
  }

  /** A flood of one new statement causes many look-ups, and the first answers them all. */
  private Verdict readOnce(Connection own, Set<String> names, DatabaseUser user)
      throws SQLException {
    Verdict known = cached(names, user);
    return known != null ? known : read(own, names, user);
  }

  private Verdict read(Connection own, Set<String> names, DatabaseUser user) throws SQLException {
    long epoch = user.catalogEpoch();
    Set<String> found = user.vendor().functionsWithSideEffects(own, names);
    for (String name : names) {
      entries.put(name, new Entry(found.contains(name), epoch, new AtomicLong(System.nanoTime())));
    }
    return found.isEmpty() ? Verdict.HARMLESS : Verdict.SIDE_EFFECTS;
  }
}
