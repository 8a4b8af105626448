package dev.jdbcgovernor.internal.runtime;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.Mode;
import dev.jdbcgovernor.internal.analyze.Ledgers;
import dev.jdbcgovernor.internal.config.Settings;
import dev.jdbcgovernor.internal.fleet.Fleet;
import dev.jdbcgovernor.internal.fleet.SharedRules;
import dev.jdbcgovernor.internal.history.History;
import dev.jdbcgovernor.internal.operate.Operations;
import dev.jdbcgovernor.internal.operate.Questions.RulesInForce;
import dev.jdbcgovernor.internal.queue.QueryQueue;
import dev.jdbcgovernor.internal.rules.InvalidRulesException;
import dev.jdbcgovernor.internal.rules.Vocabulary;
import dev.jdbcgovernor.internal.serverless.ServerlessPool;
import dev.jdbcgovernor.internal.session.DistantWaiters;
import dev.jdbcgovernor.internal.session.ExecutionTimeouts;
import dev.jdbcgovernor.internal.session.PleadedHoldings;
import dev.jdbcgovernor.internal.session.Runs;
import dev.jdbcgovernor.internal.side.CoarseClock;
import dev.jdbcgovernor.internal.side.Worker;
import dev.jdbcgovernor.internal.store.InvalidEditException;
import dev.jdbcgovernor.internal.store.RulesEdit;
import dev.jdbcgovernor.internal.store.RulesStore;
import dev.jdbcgovernor.internal.util.Log;
import dev.jdbcgovernor.internal.util.Registry;
import dev.jdbcgovernor.internal.warehouse.Warehouse;
import dev.jdbcgovernor.rules.ComputingResource;
import dev.jdbcgovernor.rules.QueueRules;
import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.rules.WarehouseRules;
import java.lang.System.Logger.Level;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The rules of one source, the warehouses that enforce them, and what has run under them. While it
 * is in use, a {@link Watch} reloads the rules file.
 */
public final class Governance {
  private static final Registry<Object, Governance> ALL = new Registry<>();

  private static final int MAX_WAREHOUSES = 10_000;
  private static final String LAST_GOOD = "The last good rules stay in force. ";

  private record WarehouseKey(String name, Mode mode) {}

  private final RulesSource source;
  private final Enrolment enrolment;
  private final History history = new History();
  private final Ledgers ledgers = new Ledgers();
  private final Operations operations = new Operations(this);
  private final Listeners listeners = new Listeners(history);

  private final ReentrantLock lock = new ReentrantLock();
  private final Map<WarehouseKey, Warehouse> warehouses = new ConcurrentHashMap<>();
  private final Set<Lease> withServerless = ConcurrentHashMap.newKeySet();
  private volatile @Nullable RulesStore store;
  private volatile Rules rules = Rules.empty();
  private @Nullable Watch watch;
  private @Nullable ExecutionTimeouts timeouts;
  private int users;

  private Governance(RulesSource source) {
    this.source = source;
    this.enrolment = new Enrolment(source.fleet(), this::setUp);
  }

  /** One connection's, or one wrapped pool's, use of a warehouse. */
  public static final class Lease {
    private final Governance governance;
    private final Warehouse warehouse;

    private Lease(Governance governance, Warehouse warehouse) {
      this.governance = governance;
      this.warehouse = warehouse;
    }

    public Governance governance() {
      return governance;
    }

    public Warehouse warehouse() {
      return warehouse;
    }

    /** Call it once. */
    public void release() {
      governance.leave(this);
      governance.enrolment.leave(false);
    }

    /** As {@link #release}, for a pool: no next connection is expected. */
    public void releaseForGood() {
      governance.leave(this);
      governance.enrolment.leave(true);
    }
  }

  /**
   * Joins a warehouse. The rules are read if nobody uses them at present.
   *
   * @param hasServerless whether the caller has a second endpoint
   * @throws SQLException if there have never been good rules, or they lack the warehouse
   */
  public static Lease join(RulesSource source, String warehouse, Mode mode, boolean hasServerless)
      throws SQLException {
    Governance governance = ALL.get(source.identity(), key -> new Governance(source));
    governance.enrolment.enter();
    try {
      return governance.enter(source, warehouse, mode, hasServerless);
    } catch (SQLException | RuntimeException e) {
      governance.enrolment.leave(true);
      throw e;
    }
  }

  public static void announceOff() {
    Announcements.off();
  }

  public Rules rules() {
    return rules;
  }

  public Enrolment enrolment() {
    return enrolment;
  }

  public History history() {
    return history;
  }

  public Ledgers ledgers() {
    return ledgers;
  }

  public Operations operations() {
    return operations;
  }

  public Listeners listeners() {
    return listeners;
  }

  /** Those that some connection has used. */
  public Collection<Warehouse> warehouses() {
    return warehouses.values();
  }

  /** Every queue in which one of its statements can be. */
  public List<QueryQueue> queues() {
    List<QueryQueue> queues = new ArrayList<>(ServerlessPool.queues());
    warehouses().forEach(warehouse -> queues.addAll(warehouse.ruleset().queues().values()));
    return queues;
  }

  public boolean hasServerless() {
    return !withServerless.isEmpty();
  }

  /**
   * Changes the rules, all or not at all.
   *
   * @param onceAccepted runs when nothing can fail any more, before the change is enforced
   */
  public RulesStore.Change edit(List<RulesEdit> edits, Runnable onceAccepted)
      throws InvalidEditException {
    RulesStore.Change change = requireNonNull(store).apply(edits);
    onceAccepted.run();
    enforceStoredRules();
    return change;
  }

  String describe() {
    return source.describe();
  }

  public boolean hasFleetRules() {
    return source.isFleet();
  }

  /** Puts the fleet's latest rules in force, if this JVM goes by them. */
  public RulesInForce fetchFleetRules() {
    RulesStore known = store;
    if (!source.isFleet()) {
      return new RulesInForce(SharedRules.NONE, Settings.RULES + " is not fleet there");
    }
    if (known == null) {
      return new RulesInForce(SharedRules.NONE, "it is still starting");
    }
    String problem = "";
    try {
      known.reload();
    } catch (InvalidRulesException e) {
      problem = String.valueOf(e.getMessage());
      reject(e);
    }
    long version = known.version();
    enforceStoredRules();
    return new RulesInForce(version, problem);
  }

  boolean rulesCanChangeOutside() {
    return source.isFile() || source.isFleet();
  }

  void pollRules() {
    try {
      if (requireNonNull(store).poll(System.nanoTime()).isPresent()) {
        enforceStoredRules();
      }
    } catch (InvalidRulesException e) {
      reject(e);
    }
  }

  private void reject(InvalidRulesException problem) {
    Log.write(Level.WARNING, LAST_GOOD + problem.getMessage());
    listeners.tell(listener -> listener.rulesRejected(String.valueOf(problem.getMessage())));
  }

  /** Readies a new member of the fleet, which then begins to join. */
  private void setUp(Fleet fleet) {
    DistantWaiters.listenTo(fleet, this);
    lock.lock();
    try {
      warehouses.values().forEach(warehouse -> warehouse.join(fleet, PleadedHoldings::of));
    } finally {
      lock.unlock();
    }
    operations.members().listenTo(fleet);
    ledgers.shareWith(fleet);
    fleet.addListener(
        new Fleet.Listener() {
          @Override
          public void joined() {
            RulesInForce unused = fetchFleetRules();
          }
        });
  }

  private Lease enter(RulesSource named, String name, Mode mode, boolean hasServerless)
      throws SQLException {
    lock.lock();
    try {
      if (users == 0) {
        read(named);
      }
      WarehouseKey key = new WarehouseKey(spelling(name), mode);
      // Not for a later connection: a change of the file must not keep a running pool from growing.
      if (users == 0 && !hasServerless && mode == Mode.ENFORCE) {
        requireNoServerless(key.name());
      }
      Warehouse warehouse = warehouses.get(key);
      boolean isNew = warehouse == null;
      if (warehouse == null) {
        if (warehouses.size() == MAX_WAREHOUSES) {
          throw Settings.invalid("More than " + MAX_WAREHOUSES + " warehouses are in use");
        }
        warehouse = new Warehouse(key.name(), rules, mode == Mode.OBSERVE);
        Fleet fleet = enrolment.fleet();
        if (fleet != null) {
          warehouse.join(fleet, PleadedHoldings::of);
        }
        warehouses.put(key, warehouse);
        Announcements.inForce(warehouse, source);
      }
      Lease lease = new Lease(this, warehouse);
      if (hasServerless) {
        withServerless.add(lease);
      }
      if (users++ == 0) {
        watch = Watch.start(this);
        listeners.start();
        timeouts = new ExecutionTimeouts(this);
      }
      if (isNew || users == 1) {
        requireNonNull(timeouts).queuesChanged();
      }
      return lease;
    } finally {
      lock.unlock();
    }
  }

  private void leave(Lease lease) {
    List<Worker> ending = new ArrayList<>();
    lock.lock();
    try {
      withServerless.remove(lease);
      if (--users == 0) {
        ending.addAll(List.of(requireNonNull(watch).stop(), listeners.stop()));
        ending.addAll(requireNonNull(timeouts).stop());
        CoarseClock.stop().ifPresent(ending::add);
      }
    } finally {
      lock.unlock();
    }
    ending.forEach(worker -> worker.awaitEnd(Duration.ofSeconds(1)));
  }

  private void read(RulesSource named) throws SQLException {
    RulesStore known = store;
    try {
      if (known == null) {
        store = named.open(enrolment::fleet);
      } else {
        known.reload();
      }
    } catch (InvalidRulesException e) {
      if (known == null) {
        throw Settings.invalid(String.valueOf(e.getMessage()));
      }
      // Without a pool, an application often has no connection open.
      Log.sometimes(Level.WARNING, this, () -> LAST_GOOD + e.getMessage());
    }
    if (awaitsFleetRules()) {
      Log.sometimes(
          Level.WARNING,
          source,
          () ->
              "The fleet has no rules yet, or Redis cannot be reached. Until they come, nothing is limited");
    }
    enforceStoredRules();
  }

  private void enforceStoredRules() {
    lock.lock();
    try {

      Rules after = requireNonNull(store).rules();
      if (after.equals(rules)) {
        return;
      }
      rules = after;
      for (Warehouse warehouse : warehouses.values()) {
        warehouse.apply(after);
        Announcements.inForce(warehouse, source);
      }
      Runs.realign(this, after);
      if (timeouts != null) {
        timeouts.queuesChanged();
      }
      listeners.tell(listener -> listener.rulesChanged(after));
    } finally {
      lock.unlock();
    }
  }

  private String spelling(String name) throws SQLException {
    WarehouseRules defined = rules.warehouses().get(name);
    if (defined != null) {
      return warehouses.keySet().stream()
          .map(WarehouseKey::name)
          .filter(name::equalsIgnoreCase)
          .findFirst()
          .orElse(defined.name());
    }
    // A fleet's first rules need not name a warehouse that was in use before them.
    if (source.isNone()
        || awaitsFleetRules()
        || (source.isFleet()
            && warehouses.keySet().stream().anyMatch(key -> key.name().equalsIgnoreCase(name)))) {
      return name.toLowerCase(Locale.ROOT);
    }
    Vocabulary<String> known = Vocabulary.of("warehouse", rules.warehouses().keySet(), n -> n);
    throw Settings.invalid(
        Settings.WAREHOUSE + ": " + known.unknown(name, source.describe()).getMessage());
  }

  private boolean awaitsFleetRules() {
    return source.isFleet() && requireNonNull(store).version() == SharedRules.NONE;
  }

  private void requireNoServerless(String warehouse) throws SQLException {
    WarehouseRules own = rules.warehouses().get(warehouse);
    for (QueueRules queue : own == null ? List.<QueueRules>of() : own.queues().values()) {
      if (queue.computingResource() == ComputingResource.SERVERLESS) {
        throw Settings.invalid(
            source.describe()
                + ": queue \""
                + queue.name()
                + "\" has computing_resource serverless, but "
                + Settings.SERVERLESS_URL
                + " is not set");
      }
    }
  }
}
