package dev.jdbcgovernor.internal.connect;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.Mode;
import dev.jdbcgovernor.internal.admin.Operations;
import dev.jdbcgovernor.internal.admin.Questions;
import dev.jdbcgovernor.internal.admission.RemoteWaiters;
import dev.jdbcgovernor.internal.admission.Warehouse;
import dev.jdbcgovernor.internal.concurrent.Worker;
import dev.jdbcgovernor.internal.execution.ActiveExecutions;
import dev.jdbcgovernor.internal.execution.ExecutionTimeouts;
import dev.jdbcgovernor.internal.execution.RemoteBlockers;
import dev.jdbcgovernor.internal.execution.RemoteWaiterLocks;
import dev.jdbcgovernor.internal.fleet.Fleet;
import dev.jdbcgovernor.internal.plan.TimingSampler;
import dev.jdbcgovernor.internal.runtime.GovernorRuntime;
import dev.jdbcgovernor.internal.runtime.QuestionHandler;
import dev.jdbcgovernor.internal.runtime.RulesSource;
import dev.jdbcgovernor.internal.runtime.RuntimeHooks;
import dev.jdbcgovernor.rules.Rules;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Runs one {@link GovernorRuntime}: it counts its users, and has threads only while there are some.
 */
final class RuntimeLifecycle implements RuntimeHooks {
  private final GovernorRuntime runtime;
  private final Operations operations;

  /** Taken before the governance's lock, never after. */
  private final ReentrantLock lock = new ReentrantLock();

  private final AtomicInteger withServerless = new AtomicInteger();
  private volatile @Nullable ExecutionTimeouts timeouts;
  private @Nullable RulesWatcher watch;
  private int users;

  RuntimeLifecycle(RulesSource source) {
    QuestionHandler questionHandler = new QuestionHandler();
    runtime = new GovernorRuntime(source, this, questionHandler);
    operations = new Operations(runtime);
    Questions.answerWith(questionHandler, runtime);
  }

  GovernorRuntime runtime() {
    return runtime;
  }

  /**
   * @param askedAt starts the wait for a fleet's rules, so that the time behind other callers
   *     counts
   */
  Warehouse enter(RulesSource named, String name, Mode mode, boolean hasServerless, long askedAt)
      throws SQLException {
    lock.lock();
    try {
      boolean first = users == 0;
      if (first) {
        runtime.readRules(named, askedAt);
      }
      int known = runtime.warehouses().size();
      // Not for a later connection: a change of the file must not keep a running pool from growing.
      boolean onlyLocal = first && !hasServerless && mode == Mode.ENFORCE;
      Warehouse warehouse = runtime.warehouse(name, mode, onlyLocal);
      users++;
      withServerless.addAndGet(hasServerless ? 1 : 0);
      if (first) {
        watch = RulesWatcher.start(runtime, operations.monitor());
        runtime.listeners().start();
        timeouts = new ExecutionTimeouts(runtime);
      }
      if (first || runtime.warehouses().size() > known) {
        requireNonNull(timeouts).queuesChanged();
      }
      return warehouse;
    } finally {
      lock.unlock();
    }
  }

  void leave(boolean hadServerless) {
    List<Worker> ending = new ArrayList<>();
    lock.lock();
    try {
      withServerless.addAndGet(hadServerless ? -1 : 0);
      if (--users == 0) {
        ending.addAll(List.of(requireNonNull(watch).stop(), runtime.listeners().stop()));
        ending.addAll(requireNonNull(timeouts).stop());
        TimingSampler.stopClock().ifPresent(ending::add);
      }
    } finally {
      lock.unlock();
    }
    ending.forEach(worker -> worker.awaitEnd(Duration.ofSeconds(1)));
  }

  @Override
  public Governor governor() {
    return operations;
  }

  @Override
  public boolean hasServerless() {
    return withServerless.get() > 0;
  }

  @Override
  public RemoteWaiters remoteWaiters() {
    return RemoteWaiterLocks::of;
  }

  @Override
  public void listenTo(Fleet fleet) {
    RemoteBlockers.listenTo(fleet, runtime);
  }

  @Override
  public void rulesChanged(Rules rules) {
    ActiveExecutions.applyRules(runtime, rules);
    ExecutionTimeouts watching = timeouts;
    if (watching != null) {
      watching.queuesChanged();
    }
  }
}
