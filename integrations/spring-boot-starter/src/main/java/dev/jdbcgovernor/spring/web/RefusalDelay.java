package dev.jdbcgovernor.spring.web;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletRequest;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/**
 * Makes clients wait that do not obey {@code Retry-After}. They would be refused thousands of times
 * a second, and that would take the CPU from quick requests. So past a rate, the answers are sent
 * at even intervals. A request holds no thread meanwhile.
 */
final class RefusalDelay {
  static final int PROMPT_PER_SECOND = 100;

  private static final long SECOND = TimeUnit.SECONDS.toNanos(1);
  private static final long SPACING = SECOND / PROMPT_PER_SECOND;
  private static final long MAX_DELAY = 2 * SECOND;

  /** A delayed answer keeps a socket, of which Tomcat has 8,192 by default. */
  private static final int MAX_DELAYED = 1000;

  private final LongSupplier nanoClock;

  /** When the latest answer is due. It lags by up to a second, which allows for a burst. */
  private final AtomicLong lastTurn;

  /** Tomcat's own timer ticks once a second, and would send the clients back all at once. */
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(1, RefusalDelay::newThread);

  RefusalDelay(LongSupplier nanoClock) {
    this.nanoClock = nanoClock;
    this.lastTurn = new AtomicLong(nanoClock.getAsLong() - SECOND);
    timer.setKeepAliveTime(1, TimeUnit.SECONDS);
    timer.allowCoreThreadTimeOut(true);
  }

  /** Counts a refused request whose response is ready, and delays that response if it must. */
  void apply(ServletRequest request) {
    long now = nanoClock.getAsLong();
    long turn =
        lastTurn.updateAndGet(
            last -> now + Math.min(Math.max(last - now, -SECOND) + SPACING, MAX_DELAY));
    if (turn - now > 0
        && request.isAsyncSupported()
        && request.getDispatcherType() == DispatcherType.REQUEST
        && !request.isAsyncStarted()
        && timer.getQueue().size() < MAX_DELAYED) {
      AsyncContext context = request.startAsync();
      // The call fails if the client has gone, and then nothing is left to do.
      var unused = timer.schedule(context::complete, turn - now, TimeUnit.NANOSECONDS);
    }
  }

  private static Thread newThread(Runnable work) {
    Thread thread = new Thread(null, work, "jdbc-governor-refusals", 0, false);
    thread.setDaemon(true);
    return thread;
  }
}
