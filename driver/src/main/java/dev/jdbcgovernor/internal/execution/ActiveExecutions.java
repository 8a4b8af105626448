package dev.jdbcgovernor.internal.execution;

import dev.jdbcgovernor.internal.admission.AdmissionQueue;
import dev.jdbcgovernor.internal.admission.Permit;
import dev.jdbcgovernor.internal.runtime.GovernorRuntime;
import dev.jdbcgovernor.rules.QueueRules;
import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.rules.WarehouseRules;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** The executions that are under way. They register nowhere, which keeps them cheap. */
public final class ActiveExecutions {
  private static final int CANCEL_ATTEMPTS = 4;
  private static final long CANCEL_PAUSE = TimeUnit.MILLISECONDS.toNanos(100);

  private ActiveExecutions() {}

  /** Those in a queue are found through their tickets, and the rest on their perches. */
  public static Set<Execution> of(GovernorRuntime runtime) {
    Set<Execution> runs = new LinkedHashSet<>();
    // Before and after, since one can move either way meanwhile.
    forEachPerched(runs::add);
    for (AdmissionQueue queue : runtime.queues()) {
      queue.tickets().stream()
          .map(Execution::behind)
          .filter(Objects::nonNull)
          .filter(run -> !run.hasEnded())
          .forEach(runs::add);
    }
    forEachPerched(runs::add);
    runs.removeIf(run -> !run.belongsTo(runtime));
    return runs;
  }

  /** How many are in the database, by queue. One without a limit keeps no count of its own. */
  public static Map<AdmissionQueue, Integer> executing(GovernorRuntime runtime) {
    Map<AdmissionQueue, Integer> counts = new HashMap<>();
    for (Execution run : of(runtime)) {
      AdmissionQueue queue = run.plan().queue();
      if (queue != null && run.isInDriver()) {
        counts.merge(queue, 1, Integer::sum);
      }
    }
    return counts;
  }

  /** Exchanges every pass for a ticket, so that waiters can see who has the slots. */
  static void listHolders() {
    forEachPerched(Execution::list);
  }

  private static void forEachPerched(Consumer<Execution> action) {
    for (List<? extends Perch> perches :
        List.of(Perch.WITHOUT_CONNECTION, PhysicalConnection.all())) {
      for (Perch perch : perches) {
        Execution run = perch.run();
        if (run != null) {
          action.accept(run);
        }
      }
    }
  }

  /** Brings them into line with new rules. */
  public static void realign(GovernorRuntime runtime, Rules rules) {
    for (Execution run : of(runtime)) {
      Permit place = run.placeInLine();
      if (place == null) {
        run.adopt();
      } else if (run.plans().stream().anyMatch(plan -> plan.activeBlock() != null)
          || changesResource(run, rules)) {
        place.reclassify();
      }
    }
  }

  /**
   * Cancels them for an operator, and returns where the driver failed to. A driver ignores a cancel
   * that comes just before it sends the statement, so one that has no effect is repeated.
   */
  public static Map<Execution, SQLException> stop(List<Execution> runs) {
    Map<Execution, SQLException> failures = new LinkedHashMap<>();
    List<Execution> left = new ArrayList<>(runs);
    for (int attempt = 0; attempt < CANCEL_ATTEMPTS && !left.isEmpty(); attempt++) {
      for (Execution run : left) {
        try {
          run.stop(CancelReason.BY_OPERATOR);
        } catch (SQLException e) {
          failures.put(run, e);
        }
      }
      long start = System.nanoTime();
      left.removeIf(run -> !run.isInDriver() || failures.containsKey(run));
      while (!left.isEmpty() && System.nanoTime() - start < CANCEL_PAUSE * (attempt + 1)) {
        LockSupport.parkNanos(CANCEL_PAUSE / 100);
        left.removeIf(run -> !run.isInDriver());
      }
    }
    return failures;
  }

  private static boolean changesResource(Execution run, Rules rules) {
    QueueRules before = run.plan().queueRules();
    WarehouseRules warehouse = rules.warehouses().get(run.warehouse());
    QueueRules after = warehouse == null ? null : warehouse.queues().get(before.name());
    return after != null && after.computingResource() != before.computingResource();
  }
}
