package dev.jdbcgovernor.internal.admission;

import dev.jdbcgovernor.internal.rules.FairBy;
import java.util.Objects;
import java.util.function.DoubleFunction;
import org.jspecify.annotations.Nullable;

/** Sets a roster's slots, line and pace as the limits ask. The queue's lock guards it. */
final class Policies {
  private final QueueState roster;
  private final DoubleFunction<RateGate> paces;
  private Limits limits = new Limits(Limits.NONE, Limits.NONE, Limits.NONE, false);
  private volatile @Nullable AdaptiveLimit adaptive;

  Policies(QueueState roster, DoubleFunction<RateGate> paces) {
    this.roster = roster;
    this.paces = paces;
  }

  /** The part of the limits that this JVM keeps by itself: without a fleet, all. */
  Limits limits() {
    return limits;
  }

  boolean mustSeeEveryStatement() {
    return limits.fairBy() != null || roster.pace != null;
  }

  /** Needs no lock. */
  boolean learns() {
    return adaptive != null;
  }

  /** A policy whose properties are the same keeps what it has learnt. */
  void change(Limits after, long now) {
    Limits before = limits;
    limits = after;
    if (after.maxConcurrency() != before.maxConcurrency()
        || after.minConcurrency() != before.minConcurrency()) {
      AdaptiveLimit found =
          after.minConcurrency() == Limits.NONE
              ? null
              : new AdaptiveLimit(after.minConcurrency(), after.maxConcurrency(), now);
      adaptive = found;
      roster.slots.changeLimit(found == null ? after.maxConcurrency() : found.limit());
    }
    FairBy fairBy = after.fairBy();
    if (!Objects.equals(fairBy, before.fairBy()) || after.maxPerKey() != before.maxPerKey()) {
      roster.reorder(
          fairBy == null ? new FifoWaiterQueue() : new FairWaiterQueue(fairBy, after.maxPerKey()));
    }
    if (after.ratePerSecond() != before.ratePerSecond()) {
      roster.pace =
          after.ratePerSecond() == Limits.NONE ? null : paces.apply(after.ratePerSecond());
      // It sleeps until a permit of the old rate.
      roster.pacer = null;
    }
  }

  void learn(String digest, long took, long now) {
    AdaptiveLimit found = adaptive;
    if (found != null) {
      found.record(digest, took, roster.slots.inUse() + roster.line.size(), now);
      if (found.limit() != roster.slots.limit()) {
        roster.slots.changeLimit(found.limit());
        roster.admitWhileSlotsAreFree();
      }
    }
  }
}
