package dev.jdbcgovernor.internal.admission;

import dev.jdbcgovernor.internal.rules.FairBy;
import dev.jdbcgovernor.rules.LimitScope;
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
    long executionTimeoutMs,
    LimitScope scope) {
  public static final int NONE = -1;

  static final Limits UNLIMITED = new Limits(NONE, NONE, NONE, false);

  /** A fixed limit and no other policy. */
  public Limits(int maxConcurrency, int maxQueueSize, long timeoutMs, boolean observeOnly) {
    this(
        maxConcurrency,
        maxQueueSize,
        timeoutMs,
        observeOnly,
        NONE,
        null,
        NONE,
        NONE,
        NONE,
        LimitScope.FLEET);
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
        rules.executionTimeoutMs(),
        rules.scope());
  }

  /** Whether a statement can be made to wait. */
  public boolean holdsBack() {
    return isLimited() && !observeOnly;
  }

  public boolean isLimited() {
    return maxConcurrency != NONE || maxPerKey != NONE || ratePerSecond != NONE;
  }

  boolean isAdaptive() {
    return minConcurrency != NONE;
  }

  /** Whether no policy needs to see each statement that finds a slot free. */
  boolean onlyCountSlots() {
    return fairBy == null && ratePerSecond == NONE && !isAdaptive();
  }

  /** Whether a streaming cursor keeps its slot. Otherwise nothing needs to follow it. */
  public boolean followCursors() {
    return isLimited() || observeOnly || executionTimeoutMs != NONE;
  }

  /** Whether a fleet, if there is one, has a say in who runs. */
  public boolean countOverFleet() {
    return scope == LimitScope.FLEET
        && !observeOnly
        && (maxConcurrency != NONE || ratePerSecond != NONE);
  }

  Limits withoutRate() {
    return with(maxConcurrency, maxQueueSize, NONE);
  }

  /** One JVM's share, where that many must keep to these limits without hearing of each other. */
  Limits sharedBy(int members) {
    return with(
        share(maxConcurrency, members),
        share(maxQueueSize, members),
        ratePerSecond == NONE ? NONE : ratePerSecond / members);
  }

  private static int share(int limit, int members) {
    return limit <= 0 ? limit : Math.max(1, limit / members);
  }

  private Limits with(int concurrency, int queueSize, double rate) {
    return new Limits(
        concurrency,
        queueSize,
        timeoutMs,
        observeOnly,
        Math.min(minConcurrency, concurrency),
        fairBy,
        maxPerKey,
        rate,
        executionTimeoutMs,
        scope);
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
