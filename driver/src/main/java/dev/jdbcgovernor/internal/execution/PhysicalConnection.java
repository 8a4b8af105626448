package dev.jdbcgovernor.internal.execution;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.RemovalCause;
import dev.jdbcgovernor.internal.admission.AdmissionQueue;
import dev.jdbcgovernor.internal.admission.PoolUsage;
import dev.jdbcgovernor.internal.vendor.SessionReport;
import dev.jdbcgovernor.internal.vendor.Vendor;
import dev.jdbcgovernor.internal.vendor.Vendors;
import java.lang.ref.WeakReference;
import java.sql.Connection;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one real connection. It holds no reference to it, so that a connection which the
 * application abandons is still collected.
 */
public final class PhysicalConnection extends Perch {
  private static final Cache<Object, PhysicalConnection> ALL =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .weakKeys()
          .removalListener(
              (@Nullable Object key, @Nullable PhysicalConnection gone, RemovalCause cause) ->
                  changed())
          .build();

  /** Every waiter searches them all, which the cache is too slow for. */
  private record Census(long version, List<PhysicalConnection> backends) {}

  private static final AtomicLong VERSION = new AtomicLong();
  private static volatile Census census = new Census(0, List.of());

  /** Spares a borrow the cache. Races are harmless: an entry is checked before it is used. */
  private static final @Nullable PhysicalConnection[] RECENT = new PhysicalConnection[256];

  private final WeakReference<Object> identity;
  final SessionReport report;
  final Transaction transaction;

  /** The last thread that used it. Only that thread's own reading must be exact. */
  @Nullable Thread thread;

  /** The wrapped pool that has lent it to that thread. */
  @Nullable PoolUsage lentBy;

  /** Slots that it holds between driver calls. */
  final AtomicInteger restingSlots = new AtomicInteger();

  /** Where its thread waits, while it has something that others may need. */
  volatile @Nullable AdmissionQueue waitingIn;

  private PhysicalConnection(Object identity, Vendor vendor, SessionReport report) {
    this.identity = new WeakReference<>(identity);
    this.report = report;
    this.transaction = new Transaction(vendor, report.context());
  }

  /**
   * The state of a connection, which is asked for it when first seen.
   *
   * @param identity the driver's own connection object
   */
  public static PhysicalConnection of(Object identity, Vendor vendor, Connection connection) {
    int place = System.identityHashCode(identity) & (RECENT.length - 1);
    PhysicalConnection backend = RECENT[place];
    if (backend != null && backend.identity.refersTo(identity)) {
      return backend;
    }
    backend = ALL.getIfPresent(identity);
    if (backend == null) {
      backend = new PhysicalConnection(identity, vendor, Vendors.readSession(vendor, connection));
      ALL.put(identity, backend);
      changed();
    } else {
      RECENT[place] = backend;
    }
    return backend;
  }

  /** Whether the application is using that connection now. */
  public static boolean isInUse(Object identity) {
    PhysicalConnection backend = ALL.getIfPresent(identity);
    return backend != null && backend.thread != null;
  }

  public static void forget(Object identity) {
    PhysicalConnection gone = ALL.asMap().remove(identity);
    if (gone != null) {
      gone.identity.clear();
    }
  }

  /** A connection that the thread certainly holds. Above the prefix, only a transaction tells. */
  static @Nullable PhysicalConnection heldBy(Thread thread) {
    for (PhysicalConnection backend : all()) {
      if (backend.thread == thread && (backend.lentBy != null || backend.transaction.isOpen())) {
        return backend;
      }
    }
    return null;
  }

  static List<PhysicalConnection> all() {
    Census last = census;
    long version = VERSION.get();
    if (last.version() != version) {
      last = new Census(version, List.copyOf(ALL.asMap().values()));
      census = last;
    }
    return last.backends();
  }

  private static void changed() {
    VERSION.incrementAndGet();
  }

  public SessionReport report() {
    return report;
  }

  boolean holdsAnything() {
    return restingSlots.get() > 0 || transaction.mayHoldLock();
  }

  boolean isComparableWith(PhysicalConnection other) {
    return report.id() != SessionReport.NO_ID && report.server().equals(other.report.server());
  }
}
