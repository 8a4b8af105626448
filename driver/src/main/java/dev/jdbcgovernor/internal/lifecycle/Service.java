package dev.jdbcgovernor.internal.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.Mode;
import dev.jdbcgovernor.internal.fleet.Fleet;
import dev.jdbcgovernor.internal.members.Respondent;
import dev.jdbcgovernor.internal.operate.Operations;
import dev.jdbcgovernor.internal.operate.Questions;
import dev.jdbcgovernor.internal.queue.RemoteHoldings;
import dev.jdbcgovernor.internal.runtime.Governance;
import dev.jdbcgovernor.internal.runtime.RulesSource;
import dev.jdbcgovernor.internal.runtime.Supervisor;
import dev.jdbcgovernor.internal.session.DistantWaiters;
import dev.jdbcgovernor.internal.session.ExecutionTimeouts;
import dev.jdbcgovernor.internal.session.PleadedHoldings;
import dev.jdbcgovernor.internal.session.Runs;
import dev.jdbcgovernor.internal.side.CoarseClock;
import dev.jdbcgovernor.internal.side.Worker;
import dev.jdbcgovernor.internal.warehouse.Warehouse;
import dev.jdbcgovernor.rules.Rules;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Runs one {@link Governance}: it counts its users, and has threads only while there are some. */
final class Service implements Supervisor {
  private final Governance governance;
  private final Operations operations;

  /** Taken before the governance's lock, never after. */
  private final ReentrantLock lock = new ReentrantLock();

  private final AtomicInteger withServerless = new AtomicInteger();
  private volatile @Nullable ExecutionTimeouts timeouts;
  private @Nullable Watch watch;
  private int users;

  Service(RulesSource source) {
    Respondent respondent = new Respondent();
    governance = new Governance(source, this, respondent);
    operations = new Operations(governance);
    Questions.answerWith(respondent, governance);
  }

  Governance governance() {
    return governance;
  }

  Warehouse enter(RulesSource named, String name, Mode mode, boolean hasServerless)
      throws SQLException {
    lock.lock();
    try {
      boolean first = users == 0;
      if (first) {
        governance.readRules(named);
      }
      int known = governance.warehouses().size();
      // Not for a later connection: a change of the file must not keep a running pool from growing.
      boolean onlyLocal = first && !hasServerless && mode == Mode.ENFORCE;
      Warehouse warehouse = governance.warehouse(name, mode, onlyLocal);
      users++;
      withServerless.addAndGet(hasServerless ? 1 : 0);
      if (first) {
        watch = Watch.start(governance);
        governance.listeners().start();
        timeouts = new ExecutionTimeouts(governance);
      }
      if (first || governance.warehouses().size() > known) {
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
        ending.addAll(List.of(requireNonNull(watch).stop(), governance.listeners().stop()));
        ending.addAll(requireNonNull(timeouts).stop());
        CoarseClock.stop().ifPresent(ending::add);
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
  public RemoteHoldings remoteHoldings() {
    return PleadedHoldings::of;
  }

  @Override
  public void listenTo(Fleet fleet) {
    DistantWaiters.listenTo(fleet, governance);
  }

  @Override
  public void rulesChanged(Rules rules) {
    Runs.realign(governance, rules);
    ExecutionTimeouts watching = timeouts;
    if (watching != null) {
      watching.queuesChanged();
    }
  }
}
