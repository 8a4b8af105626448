package dev.jdbcgovernor.internal.database;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.jdbcgovernor.internal.sql.QualifiedName;
import dev.jdbcgovernor.internal.util.Log;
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
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What one user sees of a database's tables.
 *
 * <p>DDL that passes through the governor moves the database's epoch on, which outdates every entry
 * at once. Other applications' DDL is noticed by reading entries that are in use again, in the
 * background, and the old entry serves meanwhile.
 */
public final class Catalog {
  private static final int MAX_ENTRIES = 50_000;
  private static final long REFRESH_AFTER = TimeUnit.SECONDS.toNanos(5);
  private static final long DISTRUST_AFTER = TimeUnit.SECONDS.toNanos(60);
  private static final long PAUSE_AFTER_FAILURE = TimeUnit.SECONDS.toNanos(30);
  private static final Duration REFRESH_DELAY = Duration.ofMillis(100);
  private static final int REFRESH_BATCH = 50;
  private static final Duration MAX_WAIT = Duration.ofSeconds(2);

  /** A statement can ask on its own connection instead, so it gives up sooner. */
  private static final Duration MAX_WAIT_OF_STATEMENT = Duration.ofMillis(750);

  private record Entry(@Nullable TableInfo table, long epoch, long readAt) {}

  private interface Loader {
    /** Those of the tables that exist, or null if the database was not asked. */
    @Nullable Map<QualifiedName, TableInfo> load(Set<QualifiedName> names) throws SQLException;
  }

  private final Vendor vendor;
  private final @Nullable CatalogReader reader;
  private final Supplier<OwnConnections> ownConnections;
  private final AtomicLong epoch;
  private final LongSupplier clock;
  private final Cache<QualifiedName, Entry> entries =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_ENTRIES).build();
  private final Set<QualifiedName> toRefresh = ConcurrentHashMap.newKeySet();

  /** The connections on which a refresh is scheduled. Closing them drops the refresh. */
  private final AtomicReference<@Nullable OwnConnections> refreshingOn = new AtomicReference<>();

  private volatile long trustedFrom;
  private volatile long noReadInPlaceBefore;

  public Catalog(Vendor vendor, Supplier<OwnConnections> ownConnections, AtomicLong epoch) {
    this(vendor, ownConnections, epoch, System::nanoTime);
  }

  Catalog(
      Vendor vendor,
      Supplier<OwnConnections> ownConnections,
      AtomicLong epoch,
      LongSupplier clock) {
    this.clock = clock;
    this.trustedFrom = clock.getAsLong();
    this.noReadInPlaceBefore = clock.getAsLong();
    this.vendor = vendor;
    this.reader = vendor.catalogReader();
    this.ownConnections = ownConnections;
    this.epoch = epoch;
  }

  /** For an application's thread, which waits a bounded time for what is not cached. */
  public Resolver resolver(SessionContext context) {
    return resolver(context, missing -> ask(missing, MAX_WAIT));
  }

  /** The same, for a statement whose queue depends on the answer. */
  public Resolver resolverForStatement(SessionContext context) {
    return resolver(context, missing -> ask(missing, MAX_WAIT_OF_STATEMENT));
  }

  /** It never waits, and takes names that are not cached as they are written. */
  public Resolver cachedResolver(SessionContext context) {
    return resolver(context, missing -> null);
  }

  /** For a thread that already holds a connection of ours. */
  public Resolver resolver(SessionContext context, Connection own) {
    return resolver(context, missing -> read(own, missing));
  }

  /**
   * Reads on the application's connection, and leaves its transaction as it was.
   *
   * @param shareable whether that session sees the tables as the user's other sessions do
   */
  public Resolver resolverInPlace(
      SessionContext context, Connection application, boolean shareable) {
    return resolver(context, missing -> readInPlace(application, missing, shareable));
  }

  /** False for a while after such a read has failed, because the next would fail too. */
  public boolean mayReadInPlace() {
    return clock.getAsLong() - noReadInPlaceBefore >= 0;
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
    store(names, found, before);
    return found;
  }

  /**
   * Hands the names of all tables to an action on a thread of ours. It does nothing if there are
   * more than {@code limit}, or if they cannot be read.
   */
  public void listTablesLater(
      SessionContext session, int limit, Consumer<List<QualifiedName>> action) {
    if (reader == null) {
      return;
    }
    CompletableFuture<?> unused =
        ownConnections
            .get()
            .submit(OwnConnections.Lane.LOOKUPS, own -> reader.tableNames(own, session, limit + 1))
            .thenAccept(
                tables -> {
                  if (tables.size() <= limit) {
                    action.accept(tables);
                  }
                });
  }

  public Vendor vendor() {
    return vendor;
  }

  public long epoch() {
    return epoch.get();
  }

  /** Nobody has watched the database for a while, so what was read until now is read again. */
  public void distrust() {
    trustedFrom = clock.getAsLong();
  }

  /** Whether what was derived from the catalog at that time may still be used. */
  public boolean trusts(long time) {
    return time - trustedFrom >= 0;
  }

  private Resolver resolver(SessionContext context, Loader loader) {
    return new Resolver(vendor, context, names -> find(names, loader));
  }

  private Resolver.Found find(Set<QualifiedName> names, Loader loader) {
    Map<QualifiedName, TableInfo> found = new HashMap<>();
    if (reader == null) {
      return new Resolver.Found(found, true);
    }
    Set<QualifiedName> missing = new HashSet<>();
    long now = clock.getAsLong();
    for (QualifiedName name : names) {
      Entry entry = entries.getIfPresent(name);
      if (entry == null || isOutdated(entry)) {
        missing.add(name);
      } else if (now - entry.readAt() > DISTRUST_AFTER && !ownConnections.get().isAvailable()) {
        // No refresh is coming, so the caller should look for another way.
        missing.add(name);
      } else if (now - entry.readAt() > REFRESH_AFTER) {
        // A connection that is short-lived would be closed before a later refresh.
        refreshLater(name, now - entry.readAt() > DISTRUST_AFTER ? Duration.ZERO : REFRESH_DELAY);
      }
      // If the database does not answer, an old entry is still better than none.
      if (entry != null && entry.table() != null) {
        found.put(name, entry.table());
      }
    }
    try {
      Map<QualifiedName, TableInfo> loaded = missing.isEmpty() ? Map.of() : loader.load(missing);
      if (loaded != null) {
        found.keySet().removeAll(missing);
        found.putAll(loaded);
      }
      return new Resolver.Found(found, loaded != null);
    } catch (SQLException e) {
      logFailure(e);
      return new Resolver.Found(found, false);
    }
  }

  /** Null while our connections are not available. They report that themselves. */
  private @Nullable Map<QualifiedName, TableInfo> ask(Set<QualifiedName> names, Duration limit)
      throws SQLException {
    OwnConnections connections = ownConnections.get();
    return connections.isAvailable() ? connections.ask(own -> readOnce(own, names), limit) : null;
  }

  private @Nullable Map<QualifiedName, TableInfo> readInPlace(
      Connection application, Set<QualifiedName> names, boolean shareable) throws SQLException {
    if (!mayReadInPlace()) {
      return null;
    }
    long before = epoch.get();
    Map<QualifiedName, TableInfo> found = new HashMap<>();
    try {
      vendor
          .quietly(application, same -> requireNonNull(reader).describeInPlace(same, names))
          .forEach(table -> found.put(table.name(), table));
    } catch (SQLException | RuntimeException e) {
      // One broken connection says nothing of the others.
      if (!application.isClosed()) {
        noReadInPlaceBefore = clock.getAsLong() + PAUSE_AFTER_FAILURE;
      }
      throw e instanceof SQLException failure ? failure : new SQLException(e);
    }
    if (shareable) {
      store(names, found, before);
    }
    return found;
  }

  private void store(Set<QualifiedName> names, Map<QualifiedName, TableInfo> found, long before) {
    boolean changed = false;
    for (QualifiedName name : names) {
      Entry fresh = new Entry(found.get(name), before, clock.getAsLong());
      Entry old = entries.asMap().put(name, fresh);
      changed |=
          old != null && old.epoch() == before && !Objects.equals(old.table(), fresh.table());
    }
    if (changed) {
      epoch.incrementAndGet();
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
      if (entry == null || isOutdated(entry)) {
        return read(own, names);
      } else if (entry.table() != null) {
        found.put(name, entry.table());
      }
    }
    return found;
  }

  private boolean isOutdated(Entry entry) {
    return entry.epoch() != epoch.get() || !trusts(entry.readAt());
  }

  private void refreshLater(QualifiedName name, Duration delay) {
    if (toRefresh.size() < MAX_ENTRIES) {
      toRefresh.add(name);
    }
    scheduleRefresh(ownConnections.get(), delay);
  }

  private void scheduleRefresh(OwnConnections connections, Duration delay) {
    if (refreshingOn.getAndSet(connections) != connections) {
      connections.schedule(OwnConnections.Lane.LOOKUPS, () -> refresh(connections), delay);
    }
  }

  /** A batch at a time, so that other look-ups get their turn. An ANALYZE cannot hold it up. */
  private void refresh(OwnConnections connections) {
    refreshingOn.compareAndSet(connections, null);
    Set<QualifiedName> names = toRefresh.stream().limit(REFRESH_BATCH).collect(Collectors.toSet());
    if (names.isEmpty() || !connections.areWanted()) {
      return;
    }
    try {
      connections.withConnection(OwnConnections.Lane.LOOKUPS, own -> read(own, names));
      scheduleRefresh(connections, Duration.ZERO);
    } catch (SQLException e) {
      logFailure(e);
    } finally {
      toRefresh.removeAll(names);
    }
  }

  private void logFailure(SQLException e) {
    Log.sometimes(
        Level.WARNING,
        this,
        () ->
            "Could not read the catalog ("
                + Log.codeOf(e)
                + "). Until it can be read, table names that are not cached count as written.");
  }
}
