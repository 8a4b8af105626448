package dev.jdbcgovernor.internal.admission;

import io.github.resilience4j.ratelimiter.RateLimiterConfig;
import io.github.resilience4j.ratelimiter.internal.AtomicRateLimiter;
import java.time.Duration;

/** Hands out tokens at a rate, and never waits. It is not thread-safe. */
interface RateGate {
  boolean tryTake();

  long nanosToNextToken();

  /**
   * Resilience4j's limiter gives a period's tokens all at once, and saves none for the next. With a
   * period of a second, twice the rate could start within an instant; with about a tenth, no second
   * sees more than a tenth over, and a few statements that come together still do not wait.
   */
  static RateGate of(String name, double perSecond) {
    int permits = (int) Math.ceil(perSecond / 10);
    AtomicRateLimiter limiter =
        new AtomicRateLimiter(
            name,
            RateLimiterConfig.custom()
                .limitForPeriod(permits)
                .limitRefreshPeriod(Duration.ofNanos((long) Math.ceil(permits / perSecond * 1e9)))
                .timeoutDuration(Duration.ZERO)
                .build());
    return new RateGate() {
      @Override
      public boolean tryTake() {
        return limiter.reservePermission() == 0;
      }

      @Override
      public long nanosToNextToken() {
        return limiter.getDetailedMetrics().getNanosToWait();
      }
    };
  }
}
