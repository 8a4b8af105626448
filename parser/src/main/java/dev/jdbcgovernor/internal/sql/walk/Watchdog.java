package dev.jdbcgovernor.internal.sql.walk;

import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** A timer whose thread exists only while an alarm is set, and a moment longer. */
final class Watchdog {
  private static final long IDLE_MILLIS = 40;
  private static final ScheduledThreadPoolExecutor TIMER = newTimer();

  private Watchdog() {}

  static Future<?> schedule(Runnable alarm, long delayNanos) {
    return TIMER.schedule(alarm, delayNanos, TimeUnit.NANOSECONDS);
  }

  private static ScheduledThreadPoolExecutor newTimer() {
    ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, Watchdog::newThread);
    timer.setRemoveOnCancelPolicy(true);
    timer.setKeepAliveTime(IDLE_MILLIS, TimeUnit.MILLISECONDS);
    timer.allowCoreThreadTimeOut(true);
    return timer;
  }

  private static Thread newThread(Runnable task) {
    Thread thread = new Thread(null, task, "jdbc-governor-parse-watchdog", 0, false);
    thread.setDaemon(true);
    return thread;
  }
}
