package dev.jdbcgovernor.spring.web;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletRequest;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.function.LongSupplier;

/**
 * Makes clients wait that do not obey {@code Retry-After}. They would be refused thousands of times
 * a second, and that would take the CPU from quick requests. So past a rate, an answer is sent only
 * when its client may retry. The request holds no thread meanwhile.
 */
final class RefusalDelay {
  static final int PROMPT_PER_SECOND = 100;

  /** A delayed answer keeps a socket, of which Tomcat has 8,192 by default. */
  private static final int MAX_DELAYED = 1000;

  private static final long SECOND = Duration.ofSeconds(1).toNanos();

  private final Duration delay;
  private final LongSupplier nanoClock;
  private final Semaphore places = new Semaphore(MAX_DELAYED);

  // This object's lock guards these.
  private long secondStart;
  private int inThisSecond;

  RefusalDelay(Duration delay, LongSupplier nanoClock) {
    this.delay = delay;
    this.nanoClock = nanoClock;
    this.secondStart = nanoClock.getAsLong();
  }

  /** Counts a refused request whose response is ready, and delays that response if it must. */
  void apply(ServletRequest request) {
    if (isPastRate()
        && request.isAsyncSupported()
        && request.getDispatcherType() == DispatcherType.REQUEST
        && !request.isAsyncStarted()
        && places.tryAcquire()) {
      AsyncContext context = request.startAsync();
      context.setTimeout(delay.toMillis());
      context.addListener(new AnswerAtTimeout());
    }
  }

  private synchronized boolean isPastRate() {
    long now = nanoClock.getAsLong();
    if (now - secondStart >= SECOND) {
      secondStart = now;
      inThisSecond = 0;
    }
    return ++inThisSecond > PROMPT_PER_SECOND;
  }

  /** The server's own timer ends the delay, so we need no thread for it. */
  private final class AnswerAtTimeout implements AsyncListener {
    @Override
    public void onTimeout(AsyncEvent event) {
      event.getAsyncContext().complete();
    }

    @Override
    public void onComplete(AsyncEvent event) {
      places.release();
    }

    @Override
    public void onError(AsyncEvent event) {}

    @Override
    public void onStartAsync(AsyncEvent event) {}
  }
}
