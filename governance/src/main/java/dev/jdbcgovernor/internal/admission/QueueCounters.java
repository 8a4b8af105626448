package dev.jdbcgovernor.internal.admission;

import java.util.EnumMap;
import java.util.Map;

/** What one queue has counted. Its {@link QueueState} owns it. */
final class QueueCounters {
  private final Map<LoanReason, Long> loans = new EnumMap<>(LoanReason.class);
  private final Map<Refusal.Reason, Long> refusals = new EnumMap<>(Refusal.Reason.class);
  private int peak;
  private long wouldHaveWaited;
  private long wouldHaveBeenRefused;

  void count(LoanReason loan) {
    loans.merge(loan, 1L, Long::sum);
  }

  void count(Refusal.Reason reason) {
    if (reason != Refusal.Reason.RECLASSIFIED) {
      refusals.merge(reason, 1L, Long::sum);
    }
  }

  void countObserved(boolean lineHadRoom) {
    if (lineHadRoom) {
      wouldHaveWaited++;
    } else {
      wouldHaveBeenRefused++;
    }
  }

  int peak() {
    return peak;
  }

  void noteRunning(int running) {
    peak = Math.max(peak, running);
  }

  QueueStatus status(int limit, int running, int waiting) {
    return new QueueStatus(
        limit,
        running,
        peak,
        waiting,
        Map.copyOf(loans),
        Map.copyOf(refusals),
        wouldHaveWaited,
        wouldHaveBeenRefused);
  }
}
