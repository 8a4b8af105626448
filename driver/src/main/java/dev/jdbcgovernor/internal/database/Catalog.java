package dev.jdbcgovernor.internal.database;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.jdbcgovernor.internal.sql.QualifiedName;
import dev.jdbcgovernor.internal.util.Log;
import dev.jdbcgovernor.internal.util.SqlFunction;
import dev.jdbcgovernor.internal.vendor.CatalogReader;
import dev.jdbcgovernor.internal.vendor.SessionContext;
import dev.jdbcgovernor.internal.vendor.TableInfo;
import dev.jdbcgovernor.internal.vendor.Vendor;
import java.lang.System.Logger.Level;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What one user sees of a database's tables.
 *
 * <p>DDL that passes through the governor moves the database's epoch on, which outdates every entry
 * at once. Other applications' DDL is noticed by reading entries that are in use again, in the
 * background.
 */
public final class Catalog {
  private static final int MAX_ENTRIES = 50_000;
  private static final long REFRESH_AFTER = TimeUnit.SECONDS.toNanos(5);
  private static final long DISTRUST_AFTER = TimeUnit.SECONDS.toNanos(60);
  private static final Duration MAX_WAIT = Duration.ofSeconds(2);

  private record Entry(@Nullable TableInfo table, long epoch, long readAt) {}

  private final Vendor vendor;
  private final @Nullable CatalogReader reader;
  private final Supplier<OwnConnections> ownConnections;
  private final AtomicLong epoch;
  private final Cache<QualifiedName, Entry> entries =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_ENTRIES).build();
  private final Set<QualifiedName> toRefresh = ConcurrentHashMap.newKeySet();

  /** The connections on which a refresh is scheduled. Closing them drops the refresh. */
  private final AtomicReference<@Nullable OwnConnections> refreshingOn = new AtomicReference<>();

  private volatile long trustedFrom = System.nanoTime();

  public Catalog(Vendor vendor, Supplier<OwnConnections> ownConnections, AtomicLong epoch) {
    this.vendor = vendor;
    this.reader = vendor.catalogReader();
    this.ownConnections = ownConnections;
    this.epoch = epoch;
  }

  /** For an application's thread, which waits a bounded time for what is not cached. */
  public Resolver resolver(SessionContext context) {
    return new Resolver(
        vendor,
        context,
        names ->
            find(
                names,
                missing -> ownConnections.get().ask(own -> readOnce(own, missing), MAX_WAIT)));
  }

  /** For a thread that already holds a connection of ours. */
  public Resolver resolver(SessionContext context, Connection own) {
    return new Resolver(vendor, context, names -> find(names, missing -> read(own, missing)));
  }

  /** Reads the tables afresh, and returns those that exist. */
  public Map<QualifiedName, TableInfo> read(Connection own, Set<QualifiedName> names)
      throws SQLException {
    long before = epoch.get();
    Map<QualifiedName, TableInfo> found = new HashMap<>();
    for (TableInfo table : requireNonNull(reader).describe(own, names)) {
      found.put(
          table.name(),
          table.kind() == TableInfo.Kind.VIEW ? reader.withViewSql(own, table) : table);
    }
    boolean changed = false;
    for (QualifiedName name : names) {
      Entry fresh = new Entry(found.get(name), before, System.nanoTime());
      Entry old = entries.asMap().put(name, fresh);
      changed |=
          old != null && old.epoch() == before && !Objects.equals(old.table(), fresh.table());
    }
    if (changed) {
      epoch.incrementAndGet();
    }
    return found;
  }

  public long epoch() {
    return epoch.get();
  }

  /** Nobody has watched the database for a while, so what was read until now is read again. */
  public void distrust() {
    trustedFrom = System.nanoTime();
  }

  /** Whether what was derived from the catalog at that time may still be used. */
  public boolean trusts(long time) {
    return time - trustedFrom >= 0;
  }

  private Resolver.Found find(
      Set<QualifiedName> names,
      SqlFunction<Set<QualifiedName>, Map<QualifiedName, TableInfo>> load) {
    Map<QualifiedName, TableInfo> found = new HashMap<>();
    if (reader == null) {
      return new Resolver.Found(found, true);
    }
    Set<QualifiedName> missing = new HashSet<>();
    long now = System.nanoTime();
    for (QualifiedName name : names) {
      Entry entry = entries.getIfPresent(name);
      if (entry == null || isOutdated(entry, now)) {
        missing.add(name);
      } else if (now - entry.readAt() > REFRESH_AFTER) {
        refreshLater(name);
      }
      // If the database does not answer, an old entry is still better than none.
      if (entry != null && entry.table() != null) {
        found.put(name, entry.table());
      }
    }
    try {
      if (!missing.isEmpty()) {
        Map<QualifiedName, TableInfo> loaded = load.apply(missing);
        found.keySet().removeAll(missing);
        found.putAll(loaded);
      }
      return new Resolver.Found(found, true);
    } catch (SQLException e) {
      logFailure(e);
      return new Resolver.Found(found, false);
    }
  }

  /**
   * A flood of one new statement causes many look-ups of the same names. If each went to the
   * database, the last would run out of time, and their statements miss their queue.
   */
  private Map<QualifiedName, TableInfo> readOnce(Connection own, Set<QualifiedName> names)
      throws SQLException {
    Map<QualifiedName, TableInfo> found = new HashMap<>();
    for (QualifiedName name : names) {
      Entry entry = entries.getIfPresent(name);
      if (entry == null || isOutdated(entry, System.nanoTime())) {
        return read(own, names);
      } else if (entry.table() != null) {
        found.put(name, entry.table());
      }
    }
    return found;
  }

  private boolean isOutdated(Entry entry, long now) {
    return entry.epoch() != epoch.get()
        || now - entry.readAt() > DISTRUST_AFTER
        || !trusts(entry.readAt());
  }

  private void refreshLater(QualifiedName name) {
    if (toRefresh.size() < MAX_ENTRIES) {
      toRefresh.add(name);
    }
    OwnConnections connections = ownConnections.get();
    if (refreshingOn.getAndSet(connections) != connections) {
      connections.schedule(OwnConnections.Lane.MAINTENANCE, this::refresh, Duration.ofMillis(100));
    }
  }

  private void refresh() {
    refreshingOn.set(null);
    Set<QualifiedName> names = Set.copyOf(toRefresh);
    toRefresh.removeAll(names);
    try {
      ownConnections.get().withConnection(OwnConnections.Lane.MAINTENANCE, own -> read(own, names));
    } catch (SQLException e) {
      logFailure(e);
    }
  }

  private void logFailure(SQLException e) {
    Log.sometimes(
        Level.WARNING,
        this,
        () -> "Could not read the catalog (" + Log.codeOf(e) + "); taking table names as written");
  }
}
