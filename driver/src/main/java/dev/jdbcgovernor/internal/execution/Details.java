package dev.jdbcgovernor.internal.execution;

import dev.jdbcgovernor.internal.admission.Permit;
import dev.jdbcgovernor.internal.plan.Plan;
import dev.jdbcgovernor.internal.runtime.History;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * What few executions need, kept apart so that the others allocate less. Fields that are not
 * volatile are the execution's own; other threads read them only to show them.
 */
final class Details {
  final long id = History.nextQueryId();
  final long arrivedAt;

  /** Its place in line, while it waits. */
  volatile @Nullable Permit waiting;

  /** Why the governor has cancelled it, if it has. */
  volatile @Nullable CancelReason stopped;

  final AtomicBoolean beingCancelled = new AtomicBoolean();

  /** Has been counted as running past the execution timeout. */
  volatile boolean overran;

  List<Plan> otherEntries = List.of();
  Map<String, String> tags = Map.of();
  long waited;
  long analyzing;
  boolean serverless;
  @Nullable String whyLocal;
  @Nullable String refusal;

  /** Results of a string of statements that are yet to be reached, up to its last query. */
  int resultsLeft;

  Details(long arrivedAt) {
    this.arrivedAt = arrivedAt;
  }
}
