package dev.jdbcgovernor.internal.execution;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.RemovalCause;
import dev.jdbcgovernor.internal.admission.AdmissionQueue;
import dev.jdbcgovernor.internal.admission.PoolUsage;
import dev.jdbcgovernor.internal.util.SqlConsumer;
import dev.jdbcgovernor.internal.vendor.SessionContext;
import dev.jdbcgovernor.internal.vendor.SessionReport;
import dev.jdbcgovernor.internal.vendor.Vendor;
import dev.jdbcgovernor.internal.vendor.Vendors;
import java.lang.ref.WeakReference;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one of the driver's connections. It refers to that connection only weakly, so
 * that a connection which the application abandons is still collected.
 */
public final class PhysicalConnection {
  private static final AtomicLong VERSION = new AtomicLong();

  private static final Cache<Connection, PhysicalConnection> ALL =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .weakKeys()
          .removalListener(
              (@Nullable Connection key, @Nullable PhysicalConnection gone, RemovalCause cause) ->
                  VERSION.incrementAndGet())
          .build();

  /** Every waiter searches all connections, and the cache is too slow to iterate for that. */
  private record Snapshot(long version, List<PhysicalConnection> all) {}

  private static volatile Snapshot snapshot = new Snapshot(0, List.of());

  private final WeakReference<Connection> driverConnection;
  private final Vendor vendor;
  private final SessionReport report;
  private final Transaction transaction;
  private final AtomicInteger openCursors = new AtomicInteger();
  private final Map<Object, SqlConsumer<Connection>> settingResets = new ConcurrentHashMap<>(2);

  /** The last thread that used it. Only that thread's own reading must be exact. */
  private @Nullable Thread thread;

  /** The wrapped pool that has lent it to that thread. */
  private @Nullable PoolUsage lentBy;

  /** Where its thread waits, while it holds something that others may need. */
  private volatile @Nullable AdmissionQueue waitingIn;

  private PhysicalConnection(Connection driverConnection, Vendor vendor, SessionReport report) {
    this.driverConnection = new WeakReference<>(driverConnection);
    this.vendor = vendor;
    this.report = report;
    this.transaction = new Transaction(vendor, report.context());
  }

  /** Null for a connection that has not been seen yet. */
  public static @Nullable PhysicalConnection find(Connection driverConnection) {
    // Every borrow asks, and a cache with no size limit has no use for a record of its reads.
    return ALL.policy().getIfPresentQuietly(driverConnection);
  }

  /**
   * Finds the connection, or asks it who and where it is. It never fails. The question goes to the
   * driver's own object, because a pool in a JTA transaction forbids the rollback that follows it.
   */
  public static PhysicalConnection of(Connection driverConnection, Vendor vendor) {
    PhysicalConnection known = find(driverConnection);
    if (known == null) {
      Vendors.Description description = Vendors.describe(vendor, driverConnection);
      known = new PhysicalConnection(driverConnection, description.vendor(), description.report());
      ALL.put(driverConnection, known);
      VERSION.incrementAndGet();
    }
    return known;
  }

  public static void forget(Connection driverConnection) {
    ALL.invalidate(driverConnection);
  }

  /** A connection that the thread certainly holds. Above the prefix, only a transaction tells. */
  static @Nullable PhysicalConnection heldBy(Thread thread) {
    for (PhysicalConnection each : all()) {
      if (each.thread == thread && (each.lentBy != null || each.transaction.isOpen())) {
        return each;
      }
    }
    return null;
  }

  static List<PhysicalConnection> all() {
    Snapshot last = snapshot;
    long version = VERSION.get();
    if (last.version() != version) {
      last = new Snapshot(version, List.copyOf(ALL.asMap().values()));
      snapshot = last;
    }
    return last.all();
  }

  public Vendor vendor() {
    return vendor;
  }

  public SessionReport report() {
    return report;
  }

  /** Whether the application is using it now. */
  public boolean isInUse() {
    return thread != null;
  }

  /** For each JDBC setting that has been changed on it, how to put the first value back. */
  public Map<Object, SqlConsumer<Connection>> settingResets() {
    return settingResets;
  }

  /**
   * It asks the driver's own object. A pool would evict a broken connection at this call, and the
   * application would then get the pool's error from its first call, and not the driver's.
   */
  boolean readAutoCommit() {
    try {
      return requireNonNull(driverConnection.get()).getAutoCommit();
    } catch (SQLException broken) {
      return true;
    }
  }

  boolean isOpen() {
    Connection connection = driverConnection.get();
    try {
      return connection != null && !connection.isClosed();
    } catch (SQLException e) {
      return false;
    }
  }

  Transaction transaction() {
    return transaction;
  }

  /** Null once the application has abandoned it. */
  public @Nullable Connection driverConnection() {
    return driverConnection.get();
  }

  /**
   * Whether a query of ours through {@link Vendor#quietly} would go unnoticed just now.
   *
   * @param queryFollows the application's statement is about to fix the snapshot anyway
   */
  boolean mayBeAsked(boolean queryFollows) {
    if (hasOpenCursor()) {
      return false;
    }
    return !transaction.isOpen()
        || (vendor.mayBeAskedInTransaction()
            && (transaction.allowsQuery()
                || !vendor.isFullyTransactional()
                || (queryFollows && !transaction.hasFailed())));
  }

  /** Asks the server again for the settings that decide what names mean. */
  SessionContext readContext() throws SQLException {
    return vendor.quietly(requireNonNull(driverConnection.get()), vendor::readSession).context();
  }

  /** Both are null once it has gone back to its pool. */
  void setUser(@Nullable Thread user, @Nullable PoolUsage pool) {
    thread = user;
    lentBy = pool;
  }

  void usedByCurrentThread() {
    if (thread != Thread.currentThread()) {
      thread = Thread.currentThread();
    }
  }

  boolean isUsedBy(Thread user) {
    return thread == user;
  }

  @Nullable PoolUsage lentBy() {
    return lentBy;
  }

  @Nullable AdmissionQueue waitingIn() {
    return waitingIn;
  }

  void setWaitingIn(@Nullable AdmissionQueue queue) {
    waitingIn = queue;
  }

  void cursorOpened() {
    openCursors.incrementAndGet();
  }

  void cursorEnded() {
    openCursors.decrementAndGet();
  }

  /** Only cursors that hold a slot, their own or their scope's, are counted. */
  boolean hasOpenCursor() {
    return openCursors.get() > 0;
  }

  boolean holdsAnything() {
    return hasOpenCursor() || transaction.mayHoldLock();
  }

  boolean isComparableWith(PhysicalConnection other) {
    return report.id() != SessionReport.NO_ID && report.server().equals(other.report.server());
  }
}
