package dev.jdbcgovernor.internal.execution;

import dev.jdbcgovernor.internal.admission.AdmissionQueue;
import dev.jdbcgovernor.internal.admission.BigQueries;
import dev.jdbcgovernor.internal.admission.Permit;
import dev.jdbcgovernor.internal.plan.Plan;
import dev.jdbcgovernor.internal.util.Log;
import java.lang.System.Logger.Level;
import java.util.List;

/** Tells the policies that learn from latency how long an execution took. */
final class LatencyFeedback {
  private LatencyFeedback() {}

  /** Call it while the execution still has its slot. */
  static void draw(Plan plan, long took, boolean failed, long now) {
    AdmissionQueue queue = plan.queue();
    String digest = plan.facts().digest();
    if (queue != null && !failed) {
      queue.learn(digest, took, now);
    }
    BigQueries bigQueries = plan.bigQueries();
    BigQueries.Change change =
        bigQueries == null ? BigQueries.Change.NONE : bigQueries.record(digest, took, failed, now);
    if (change != BigQueries.Change.NONE) {
      announce(plan, change == BigQueries.Change.BECAME_BIG);
    }
    if (change == BigQueries.Change.BECAME_BIG
        && queue != null
        && !plan.isDemoted()
        && plan.bigQueue() != null) {
      for (Permit ticket : queue.tickets()) {
        if (ticket.request() instanceof Execution run
            && run.plan().facts().digest().equals(digest)) {
          ticket.reclassify();
        }
      }
    }
  }

  private static void announce(Plan plan, boolean big) {
    String target = plan.bigQueue();
    String news =
        !big
            ? "is quick again"
            : "keeps running long, and "
                + (target == null
                    ? "counts as a big query"
                    : "now goes to queue \"" + target + '"');
    Log.sometimes(
        Level.INFO,
        List.of(plan.facts().digest(), big),
        () -> "Digest " + plan.facts().digest() + " " + news + ": " + plan.facts().normalized());
  }
}
