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
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The registry of the executions that are under way in this JVM: waiting, running, or with an open
 * cursor. Every statement passes through it, so a thread registers in a part of an array that is
 * mostly its own. Only what does not fit there goes into a concurrent set.
 */
public final class ActiveExecutions {
  private static final int STRIPES = 128;

  /** One cache line, so that threads do not slow each other down. */
  private static final int STRIPE_LENGTH = 16;

  private static final int IN_OVERFLOW = -1;

  private static final AtomicReferenceArray<@Nullable Execution> CELLS =
      new AtomicReferenceArray<>(STRIPES * STRIPE_LENGTH);
  private static final Set<Execution> OVERFLOW = ConcurrentHashMap.newKeySet();

  private static final int CANCEL_ATTEMPTS = 4;
  private static final long CANCEL_PAUSE = TimeUnit.MILLISECONDS.toNanos(100);

  private ActiveExecutions() {}

  /** Returns what {@link #remove} needs. */
  static int add(Execution execution) {
    int first = (int) (Thread.currentThread().getId() & (STRIPES - 1)) * STRIPE_LENGTH;
    for (int cell = first; cell < first + STRIPE_LENGTH; cell++) {
      if (CELLS.getPlain(cell) == null && CELLS.compareAndSet(cell, null, execution)) {
        return cell;
      }
    }
    OVERFLOW.add(execution);
    return IN_OVERFLOW;
  }

  /** Call it exactly once. A second call could remove a later execution that has taken the cell. */
  static void remove(Execution execution, int registration) {
    if (registration == IN_OVERFLOW) {
      OVERFLOW.remove(execution);
    } else {
      CELLS.setRelease(registration, null);
    }
  }

  public static List<Execution> of(GovernorRuntime runtime) {
    return all().filter(each -> each.session().dataSource().runtime() == runtime).toList();
  }

  /** The sessions that have an execution under way. */
  public static Set<Session> sessions() {
    return all().map(Execution::session).collect(Collectors.toSet());
  }

  private static Stream<Execution> all() {
    return Stream.concat(IntStream.range(0, CELLS.length()).mapToObj(CELLS::get), OVERFLOW.stream())
        .filter(Objects::nonNull)
        .filter(each -> !each.hasEnded());
  }

  /** How many are in the database, by queue, on either endpoint. */
  public static Map<AdmissionQueue, Integer> countInDatabase(GovernorRuntime runtime) {
    Map<AdmissionQueue, Integer> counts = new HashMap<>();
    for (Execution execution : of(runtime)) {
      AdmissionQueue queue = execution.plan().queue();
      if (queue != null && execution.isInDriver()) {
        counts.merge(queue, 1, Integer::sum);
      }
    }
    return counts;
  }

  /** Has the waiters classified again that new rules block, or send to another endpoint. */
  public static void applyRules(GovernorRuntime runtime, Rules rules) {
    for (Execution execution : of(runtime)) {
      Permit waiting = execution.waitingWith();
      if (waiting != null
          && !execution.isInDriver()
          && (execution.plans().stream().anyMatch(plan -> plan.activeBlock() != null)
              || changesResource(execution, rules))) {
        waiting.reclassify();
      }
    }
  }

  /**
   * Cancels executions for an operator, and returns where the driver failed to. A driver ignores a
   * cancel that comes just before it sends the statement, so one that has no effect is repeated.
   */
  public static Map<Execution, SQLException> cancel(List<Execution> executions) {
    return cancel(executions, CancelReason.BY_OPERATOR);
  }

  /** Cancels those of a session whose connection is being taken away. */
  public static void cancelAllOf(Session session, String why) {
    cancel(
        all().filter(each -> each.session() == session).toList(),
        new CancelReason("The connection was ended", why, false));
  }

  private static Map<Execution, SQLException> cancel(
      List<Execution> executions, CancelReason reason) {
    Map<Execution, SQLException> failures = new LinkedHashMap<>();
    List<Execution> left = new ArrayList<>(executions);
    for (int attempt = 1; attempt <= CANCEL_ATTEMPTS && !left.isEmpty(); attempt++) {
      for (Execution execution : left) {
        try {
          execution.cancel(reason);
        } catch (SQLException e) {
          failures.put(execution, e);
        }
      }
      long start = System.nanoTime();
      left.removeIf(execution -> !execution.isInDriver() || failures.containsKey(execution));
      while (!left.isEmpty() && System.nanoTime() - start < CANCEL_PAUSE * attempt) {
        LockSupport.parkNanos(CANCEL_PAUSE / 100);
        left.removeIf(execution -> !execution.isInDriver());
      }
    }
    return failures;
  }

  private static boolean changesResource(Execution execution, Rules rules) {
    QueueRules before = execution.plan().queueRules();
    WarehouseRules warehouse = rules.warehouses().get(execution.warehouse());
    QueueRules after = warehouse == null ? null : warehouse.queues().get(before.name());
    return after != null && after.computingResource() != before.computingResource();
  }
}
