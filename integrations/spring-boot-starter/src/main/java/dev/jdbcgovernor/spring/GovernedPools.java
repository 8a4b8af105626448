package dev.jdbcgovernor.spring;

import dev.jdbcgovernor.GovernedDataSource;
import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.rules.WarehouseRules;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.DisposableBean;

/** The bean that knows the application's governed pools. Inject it to reach their queues. */
public final class GovernedPools implements DisposableBean {

  /** A warehouse that some pool uses. */
  record Warehouse(Governor governor, String name) {
    /** The names of its queues, which compare without regard to case. */
    Set<String> queues() {
      WarehouseRules rules = governor.rules().warehouses().get(name);
      return rules == null ? Set.of(Rules.DEFAULT_QUEUE) : rules.queues().keySet();
    }
  }

  private final List<GovernedPool> pools = new CopyOnWriteArrayList<>();

  /** Those that the application wrapped itself, and closes. */
  private final CopyOnWriteArrayList<GovernedDataSource> wrappedByHand =
      new CopyOnWriteArrayList<>();

  /** Set while the context is stopped, when asking a wrapper would start its governor again. */
  private @Nullable List<Warehouse> whileSuspended;

  /** Guards that field. The meters ask for the warehouses at any moment, on their own thread. */
  private final ReadWriteLock suspension = new ReentrantReadWriteLock();

  GovernedPools() {}

  /**
   * Lists the governors of the pools that exist by now. It opens no connection.
   *
   * @return one for each source of rules, so as a rule one; none if no pool is governed
   */
  public List<Governor> governors() {
    return warehouses().stream().map(Warehouse::governor).distinct().toList();
  }

  /** Ends the governor's threads and connections. The pools are closed by their owners. */
  @Override
  public void destroy() {
    pools.forEach(governed -> release(governed.pool()));
  }

  List<Warehouse> warehouses() {
    Lock reading = suspension.readLock();
    reading.lock();
    try {
      return whileSuspended != null ? whileSuspended : askWrappers();
    } finally {
      reading.unlock();
    }
  }

  void suspend() {
    setWhileSuspended(warehouses());
    wrappers().forEach(GovernedDataSource::suspend);
  }

  void resume() {
    setWhileSuspended(null);
  }

  private void setWhileSuspended(@Nullable List<Warehouse> warehouses) {
    Lock writing = suspension.writeLock();
    writing.lock();
    try {
      whileSuspended = warehouses;
    } finally {
      writing.unlock();
    }
  }

  private List<GovernedDataSource> wrappers() {
    List<GovernedDataSource> wrappers = new ArrayList<>(wrappedByHand);
    pools.forEach(pool -> wrappers.add(pool.wrapper()));
    return wrappers;
  }

  private List<Warehouse> askWrappers() {
    List<Warehouse> warehouses = new ArrayList<>();
    for (GovernedDataSource wrapper : wrappers()) {
      try {
        warehouses.add(new Warehouse(wrapper.governor(), wrapper.warehouse()));
      } catch (SQLException closedOrOff) {
        // It governs nothing.
      }
    }
    return warehouses.stream().distinct().toList();
  }

  /** Returns the pool's proxy. Of two requests that meet a router's new target, one wins. */
  synchronized DataSource add(DataSource pool, GovernedDataSource wrapper) {
    GovernedPool governed = find(pool);
    if (governed == null) {
      governed = new GovernedPool(pool, wrapper, () -> release(pool));
      pools.add(governed);
    } else {
      wrapper.detach();
    }
    return governed.proxy();
  }

  void addWrappedByHand(GovernedDataSource wrapper) {
    wrappedByHand.addIfAbsent(wrapper);
  }

  /** Finds a pool by itself, its proxy or its wrapper. */
  @SuppressWarnings("ReferenceEquality") // Two pools with equal settings are two pools.
  @Nullable GovernedPool find(DataSource any) {
    for (GovernedPool governed : pools) {
      if (any == governed.pool() || any == governed.proxy() || any == governed.wrapper()) {
        return governed;
      }
    }
    return null;
  }

  void release(DataSource any) {
    GovernedPool governed = find(any);
    wrappedByHand.remove(any);
    if (governed != null && pools.remove(governed)) {
      governed.wrapper().detach();
    }
  }

  /** A router's targets are no beans, and the application may close them behind our back. */
  void releaseClosed() {
    pools.stream().map(GovernedPool::pool).filter(PoolKinds::isClosed).forEach(this::release);
  }
}
