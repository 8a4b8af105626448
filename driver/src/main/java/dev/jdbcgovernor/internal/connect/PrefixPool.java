package dev.jdbcgovernor.internal.connect;

import dev.jdbcgovernor.internal.admission.Limits;
import dev.jdbcgovernor.internal.admission.PoolUsage;
import dev.jdbcgovernor.internal.execution.Session;
import dev.jdbcgovernor.internal.runtime.Settings;
import dev.jdbcgovernor.internal.util.Registry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A pool that opens its connections through the URL prefix, and whose maximum we cannot see.
 *
 * <p>Refusing too early would keep an elastic pool from growing. So the pool counts as full only
 * when it is nearly all tied up, adds no connection, and some thread is seen waiting for one.
 */
final class PrefixPool extends PoolUsage implements Session.Pool {
  private static final List<String> POOL_PACKAGES =
      List.of(
          PoolAccess.HIKARI + ".",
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

  private final String poolPackage;
  private final int givenSize;

  private final ReentrantLock lock = new ReentrantLock();
  private int open;
  private int opening;
  private int starvedSamples;
  private long lastSample = System.nanoTime();
  private volatile int inferredSize = UNKNOWN_SIZE;

  private PrefixPool(String poolPackage, int givenSize) {
    this.poolPackage = poolPackage;
    this.givenSize = givenSize;
  }

  /** The pool that is opening a connection, or null. Pools with equal settings count as one. */
  static @Nullable PrefixPool ofCaller(String url, Properties properties, int givenSize) {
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
    Map<Object, Object> lasting = new HashMap<>(properties);
    lasting.remove("password");
    return ALL.get(
        List.of(url, lasting, poolPackage, givenSize),
        key -> new PrefixPool(poolPackage, givenSize));
  }

  void opening() {
    change(
        () -> {
          open++;
          opening++;
        });
  }

  void openingEnded() {
    change(() -> opening--);
  }

  void closed() {
    change(() -> open--);
  }

  @Override
  public PoolUsage share() {
    return this;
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
                !poolPackage.isEmpty()
                    && name.startsWith(poolPackage)
                    && POOL_ITSELF.matcher(name).matches())
        .isPresent();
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

  private void change(Runnable count) {
    lock.lock();
    try {
      count.run();
      starvedSamples = 0;
      if (open == 0 || open - opening > inferredSize) {
        inferredSize = UNKNOWN_SIZE;
      }
    } finally {
      lock.unlock();
    }
  }

  private void sample() {
    long now = System.nanoTime();
    if (now - lastSample < SAMPLE_INTERVAL) {
      return;
    }
    boolean unbroken = now - lastSample < 5 * SAMPLE_INTERVAL;
    lastSample = now;
    if (opening > 0 || !isOverdrawnAt(open) || !someoneWaitsForConnection()) {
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
