package dev.jdbcgovernor.internal.queue;

import dev.jdbcgovernor.internal.rules.FairBy;
import dev.jdbcgovernor.rules.QueueMode;
import dev.jdbcgovernor.rules.QueueRules;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * What one queue allows. Each number may be {@link #NONE}.
 *
 * @param maxConcurrency with a {@code minConcurrency}, the most that the limit may find
 * @param observeOnly count what the limits would do, and admit everything
 * @param minConcurrency {@link #NONE} for a fixed limit
 */
public record Limits(
    int maxConcurrency,
    int maxQueueSize,
    long timeoutMs,
    boolean observeOnly,
    int minConcurrency,
    @Nullable FairBy fairBy,
    int maxPerKey,
    double ratePerSecond,
    long executionTimeoutMs) {
  public static final int NONE = -1;

  /** A fixed limit and no other policy. */
  public Limits(int maxConcurrency, int maxQueueSize, long timeoutMs, boolean observeOnly) {
    this(maxConcurrency, maxQueueSize, timeoutMs, observeOnly, NONE, null, NONE, NONE, NONE);
  }

  public static Limits of(QueueRules rules, boolean observeOnly) {
    return new Limits(
        rules.maxConcurrency(),
        rules.maxQueueSize(),
        rules.queueTimeoutMs(),
        observeOnly || rules.mode() == QueueMode.OBSERVE,
        rules.hasAutoConcurrency() ? rules.minLimit() : NONE,
        rules.fairBy().map(FairBy::parse).orElse(null),
        rules.maxConcurrencyPerKey(),
        rules.maxRatePerSecond(),
        rules.executionTimeoutMs());
  }

  /** Whether a statement can be made to wait. */
  public boolean holdsBack() {
    return isLimited() && !observeOnly;
  }

  public boolean isLimited() {
    return maxConcurrency != NONE || maxPerKey != NONE || ratePerSecond != NONE;
  }

  /** Only through a ticket can a statement be counted, or its cursor be found and timed. */
  boolean needTickets() {
    return isLimited() || observeOnly || executionTimeoutMs != NONE;
  }

  boolean hasRoomBehind(int waiting) {
    return maxQueueSize == NONE || waiting < maxQueueSize;
  }

  /** What else, besides the slots, may have held a statement back. */
  String describePolicies() {
    return (maxPerKey == NONE ? "" : ", at most " + maxPerKey + " for each " + fairBy)
        + (ratePerSecond == NONE
            ? ""
            : ", at most "
                + BigDecimal.valueOf(ratePerSecond).stripTrailingZeros().toPlainString()
                + " a second");
  }
}
