package dev.jdbcgovernor.internal.session;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.jdbcgovernor.internal.queue.PoolShare;
import dev.jdbcgovernor.internal.queue.QueryQueue;
import dev.jdbcgovernor.internal.vendor.SessionReport;
import dev.jdbcgovernor.internal.vendor.Vendor;
import dev.jdbcgovernor.internal.vendor.Vendors;
import java.sql.Connection;
import java.util.Collection;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one real connection. It holds no reference to it, so that a connection which the
 * application abandons is still collected.
 */
public final class Backend {
  private static final Cache<Object, Backend> ALL =
      Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();

  final SessionReport report;
  final Transaction transaction;

  /** The statement that it is running. */
  volatile @Nullable Run run;

  /** The last thread that used it. Only that thread's own reading must be exact. */
  @Nullable Thread thread;

  /** The wrapped pool that has lent it to that thread. */
  @Nullable PoolShare lentBy;

  /** Slots that it holds between driver calls. */
  final AtomicInteger restingSlots = new AtomicInteger();

  /** Where its thread waits, while it has something that others may need. */
  volatile @Nullable QueryQueue waitingIn;

  private Backend(Vendor vendor, SessionReport report) {
    this.report = report;
    this.transaction = new Transaction(vendor, report.context());
  }

  /**
   * The state of a connection, which is asked for it when first seen.
   *
   * @param identity the driver's own connection object
   */
  public static Backend of(Object identity, Vendor vendor, Connection connection) {
    Backend backend = ALL.getIfPresent(identity);
    if (backend == null) {
      backend = new Backend(vendor, Vendors.readSession(vendor, connection));
      ALL.put(identity, backend);
    }
    return backend;
  }

  /** Whether the application is using that connection now. */
  public static boolean isInUse(Object identity) {
    Backend backend = ALL.getIfPresent(identity);
    return backend != null && backend.thread != null;
  }

  public static void forget(Object identity) {
    ALL.invalidate(identity);
  }

  /** A connection that the thread certainly holds. Above the prefix, only a transaction tells. */
  static @Nullable Backend heldBy(Thread thread) {
    for (Backend backend : all()) {
      if (backend.thread == thread && (backend.lentBy != null || backend.transaction.isOpen())) {
        return backend;
      }
    }
    return null;
  }

  static Collection<Backend> all() {
    return ALL.asMap().values();
  }

  public SessionReport report() {
    return report;
  }

  boolean holdsAnything() {
    return restingSlots.get() > 0 || transaction.mayHoldLock();
  }

  boolean isComparableWith(Backend other) {
    return report.id() != SessionReport.NO_ID && report.server().equals(other.report.server());
  }
}
