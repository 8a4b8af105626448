package dev.jdbcgovernor.internal.execution;

import dev.jdbcgovernor.internal.admission.AdmissionQueue;
import dev.jdbcgovernor.internal.admission.BigQueries;
import dev.jdbcgovernor.internal.admission.Permit;
import dev.jdbcgovernor.internal.plan.Plan;
import dev.jdbcgovernor.internal.util.Log;
import java.lang.System.Logger.Level;
import java.util.List;

/** Tells the adaptive limit and the search for big queries how long an execution took. */
final class LatencyFeedback {
  private LatencyFeedback() {}

  /** Call it while the execution still has its slot. */
  static void record(Execution execution, boolean failed) {
    Plan plan = execution.plan();
    ExecutionTimer timer = execution.timer();
    // The time of a batch or a COPY says how many rows it had, and that of an offloaded statement
    // says how busy the second endpoint is.
    if (timer.isSkipped()
        || timer.took() < 0
        || execution.batch() != null
        || execution.target().kind() == ExecutionTarget.Kind.COPY
        || (execution.isOffloaded() && !plan.isDemoted())) {
      return;
    }
    AdmissionQueue queue = plan.queue();
    String digest = plan.facts().digest();
    if (queue != null && !failed) {
      queue.recordLatency(digest, timer.took(), timer.stoppedAt());
    }
    BigQueries bigQueries = plan.bigQueries();
    if (bigQueries == null) {
      return;
    }
    int values = execution.valuesHash();
    if (bigQueries.record(digest, values, timer.took(), failed, timer.stoppedAt())
        != BigQueries.Change.NONE) {
      log(plan, bigQueries);
      if (queue != null && plan.bigQueue() != null) {
        moveWaiters(queue, digest, bigQueries);
      }
    }
  }

  /** Those of the digest that now belong in the other queue are classified again. */
  private static void moveWaiters(AdmissionQueue queue, String digest, BigQueries bigQueries) {
    for (Permit permit : queue.permits()) {
      if (permit.request() instanceof Execution other
          && !other.isInDriver()
          && other.plan().bigQueries() == bigQueries
          && other.digest().equals(digest)
          && other.plan().isDemoted() != bigQueries.isBig(digest, other.valuesHash())) {
        permit.reclassify();
      }
    }
  }

  /**
   * A digest that keeps changing gets few lines. But a demotion is never left out after "is quick
   * again", so that is the last line only while it is true. The lock keeps the lines in order.
   */
  private static synchronized void log(Plan plan, BigQueries bigQueries) {
    String digest = plan.facts().digest();
    Object demotion = List.of(digest, BigQueries.Change.BECAME_BIG);
    if (bigQueries.isBig(digest)) {
      String target = plan.bigQueue();
      String effect =
          target == null ? "counts as a big query" : "now goes to queue \"" + target + '"';
      Log.sometimes(Level.INFO, demotion, () -> line(plan, "keeps running long, and " + effect));
    } else if (Log.sometimes(
        Level.INFO,
        List.of(digest, BigQueries.Change.RETURNED),
        () -> line(plan, "is quick again"))) {
      Log.forget(demotion);
    }
  }

  private static String line(Plan plan, String change) {
    return "Digest " + plan.facts().digest() + " " + change + ": " + plan.facts().normalized();
  }
}
