package dev.jdbcgovernor.internal.connect;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.jdbcgovernor.internal.admission.Limits;
import dev.jdbcgovernor.internal.admission.PoolUsage;
import dev.jdbcgovernor.internal.execution.SessionPool;
import dev.jdbcgovernor.internal.runtime.GovernedUrl;
import dev.jdbcgovernor.internal.runtime.Settings;
import dev.jdbcgovernor.internal.util.Registry;
import dev.jdbcgovernor.internal.util.SqlSupplier;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A pool that opens its connections through the URL prefix, and whose maximum we cannot see.
 *
 * <p>Refusing too early would keep an elastic pool from growing. So the pool counts as full only
 * when it is nearly all tied up, adds no connection, and some thread is seen waiting for one.
 *
 * <p>A pool does not tell a driver who it is, so its connections are first grouped by their URL and
 * properties. Two pools in one group would hide that one of them is full. They are told apart by an
 * object that a pool hands to each of its connections: DBCP's properties, and the executor for
 * HikariCP's network timeouts.
 */
final class PrefixPool extends PoolUsage {
  private static final String HIKARI = PoolAccess.HIKARI + ".";

  private static final List<String> POOL_PACKAGES =
      List.of(
          HIKARI,
          "org.apache.commons.dbcp2.",
          "org.apache.tomcat.jdbc.pool.",
          "org.apache.tomcat.dbcp.",
          "com.alibaba.druid.pool.",
          "com.mchange.v2.",
          "io.agroal.pool.",
          "oracle.ucp.",
          "org.vibur.dbcp.");

  /** The classes in which HikariCP, Tomcat and DBCP run their own statements. */
  private static final Pattern POOL_ITSELF =
      Pattern.compile(".*\\.(PoolBase|PooledConnection|PoolableConnectionFactory)");

  private static final long SAMPLE_INTERVAL = TimeUnit.MILLISECONDS.toNanos(100);
  private static final int SAMPLES_TO_BELIEVE = 3;
  private static final Registry<List<Object>, PrefixPool> ALL = new Registry<>();

  private final List<Object> key;
  private final String poolPackage;
  private final int givenSize;

  /** The connections that are being opened. Their pool is not known yet, so the group shares it. */
  private final AtomicInteger opening;

  private final ReentrantLock lock = new ReentrantLock();

  @GuardedBy("lock")
  private int open;

  @GuardedBy("lock")
  private int starvedSamples;

  @GuardedBy("lock")
  private long lastSample = System.nanoTime();

  private volatile int inferredSize = UNKNOWN_SIZE;

  private PrefixPool(List<Object> key, String poolPackage, int givenSize, AtomicInteger opening) {
    this.key = key;
    this.poolPackage = poolPackage;
    this.givenSize = givenSize;
    this.opening = opening;
  }

  /**
   * Finds the pool that is opening a connection on this thread, or returns null.
   *
   * @param given the very object that the caller has passed to the driver
   */
  static @Nullable Member memberOfCaller(String url, Properties given, int givenSize) {
    String poolPackage =
        StackWalker.getInstance()
            .walk(
                frames ->
                    frames
                        .flatMap(
                            frame ->
                                POOL_PACKAGES.stream().filter(frame.getClassName()::startsWith))
                        .findFirst())
            .orElse(givenSize == UNKNOWN_SIZE ? null : "");
    if (poolPackage == null) {
      return null;
    }
    Map<Object, Object> lasting = new HashMap<>(GovernedUrl.innerProperties(given));
    lasting.remove("password");
    int identity =
        poolPackage.matches("org\\.apache\\..*dbcp.*") ? System.identityHashCode(given) : 0;
    return new Member(
        ALL.get(
            List.of(url, lasting, poolPackage, givenSize, identity),
            key -> new PrefixPool(key, poolPackage, givenSize, new AtomicInteger())));
  }

  /** One connection of a pool. */
  static final class Member implements SessionPool {
    /** Keeping it keeps the group's count of the connections that are being opened. */
    private final PrefixPool group;

    private volatile PrefixPool pool;

    private Member(PrefixPool group) {
      this.group = group;
      this.pool = group;
    }

    Connection open(SqlSupplier<Connection> driver) throws SQLException {
      group.opening.incrementAndGet();
      try {
        Connection connection = driver.get();
        group.count(1);
        return connection;
      } finally {
        group.opening.decrementAndGet();
      }
    }

    void closed() {
      pool.count(-1);
    }

    /** HikariCP makes the first such call, as it sets the connection up. */
    @Override
    public void networkTimeoutSet(@Nullable Executor executor) {
      if (pool == group && group.poolPackage.equals(HIKARI)) {
        pool =
            ALL.get(
                List.of(group.key, System.identityHashCode(executor)),
                key -> new PrefixPool(key, HIKARI, group.givenSize, group.opening));
        pool.count(1);
        group.count(-1);
      }
    }

    @Override
    public PoolUsage usage() {
      return pool;
    }

    @Override
    public boolean isCaller() {
      return StackWalker.getInstance()
          .walk(
              frames ->
                  frames
                      .map(StackWalker.StackFrame::getClassName)
                      .filter(name -> !name.startsWith("dev.jdbcgovernor.internal."))
                      .findFirst())
          .filter(
              name ->
                  !group.poolPackage.isEmpty()
                      && name.startsWith(group.poolPackage)
                      && POOL_ITSELF.matcher(name).matches())
          .isPresent();
    }
  }

  @Override
  protected int size() {
    if (givenSize != UNKNOWN_SIZE) {
      return givenSize;
    }
    if (inferredSize == UNKNOWN_SIZE && lock.tryLock()) {
      try {
        sample();
      } finally {
        lock.unlock();
      }
    }
    return inferredSize;
  }

  @Override
  protected boolean isProtectedUnder(Limits limits) {
    return limits.maxQueueSize() == Limits.NONE;
  }

  @Override
  protected String remedy() {
    return "Wrap the pool with GovernedDataSource.wrap, so that statements wait without a connection;"
        + " or enlarge the pool; or set max_queue_size on the queue"
        + (givenSize == UNKNOWN_SIZE
            ? ". If that pool size is wrong, set " + Settings.POOL_SIZE
            : "");
  }

  private void count(int more) {
    lock.lock();
    try {
      open += more;
      starvedSamples = 0;
      if (open == 0 || open > inferredSize) {
        inferredSize = UNKNOWN_SIZE;
      }
    } finally {
      lock.unlock();
    }
  }

  @GuardedBy("lock")
  private void sample() {
    long now = System.nanoTime();
    if (now - lastSample < SAMPLE_INTERVAL) {
      return;
    }
    boolean unbroken = now - lastSample < 5 * SAMPLE_INTERVAL;
    lastSample = now;
    if (opening.get() > 0 || !isTooTiedUp(open) || !someoneWaitsForConnection()) {
      starvedSamples = 0;
      return;
    }
    starvedSamples = unbroken ? starvedSamples + 1 : 1;
    if (starvedSamples >= SAMPLES_TO_BELIEVE) {
      inferredSize = open;
    }
  }

  private boolean someoneWaitsForConnection() {
    // Virtual threads cannot be listed, so an application that uses them is taken at its worst.
    if (Thread.currentThread().getClass().getName().equals("java.lang.VirtualThread")) {
      return true;
    }
    for (StackTraceElement[] stack : Thread.getAllStackTraces().values()) {
      for (StackTraceElement frame : stack) {
        if (frame.getClassName().startsWith(poolPackage)
            && frame.getMethodName().equals("getConnection")) {
          return true;
        }
      }
    }
    return false;
  }
}
