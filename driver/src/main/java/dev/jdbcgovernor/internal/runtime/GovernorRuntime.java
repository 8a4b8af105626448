package dev.jdbcgovernor.internal.runtime;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.Mode;
import dev.jdbcgovernor.internal.admission.AdmissionQueue;
import dev.jdbcgovernor.internal.admission.PoolGate;
import dev.jdbcgovernor.internal.admission.Warehouse;
import dev.jdbcgovernor.internal.analyze.TableStatsRegistries;
import dev.jdbcgovernor.internal.fleet.Fleet;
import dev.jdbcgovernor.internal.fleet.SharedRules;
import dev.jdbcgovernor.internal.rules.InvalidRulesException;
import dev.jdbcgovernor.internal.rules.RulesDiff;
import dev.jdbcgovernor.internal.rules.store.InvalidEditException;
import dev.jdbcgovernor.internal.rules.store.RulesEdit;
import dev.jdbcgovernor.internal.rules.store.RulesStore;
import dev.jdbcgovernor.internal.util.Log;
import dev.jdbcgovernor.rules.Rules;
import java.lang.System.Logger.Level;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** The rules of one source, the warehouses that enforce them, and what has run under them. */
public final class GovernorRuntime {
  private static final String LAST_GOOD = "The last good rules stay in force. ";

  private final RulesSource source;
  private final RuntimeHooks hooks;
  private final FleetMembership membership;
  private final MemberQueries members;
  private final Warehouses warehouses;
  private final History history = new History();
  private final List<PoolGate> poolGates = new CopyOnWriteArrayList<>();
  private final Set<DataSourceContext> dataSources = ConcurrentHashMap.newKeySet();
  private final TableStatsRegistries tableStatsRegistries = new TableStatsRegistries();
  private final Listeners listeners = new Listeners(history);
  private final ReentrantLock lock = new ReentrantLock();
  private volatile @Nullable RulesStore store;
  private volatile Rules rules = Rules.empty();

  /** This JVM's name in the fleet when the store was opened. */
  private volatile String startedAs = "";

  @GuardedBy("lock")
  private boolean hasReadRules;

  /**
   * @param questionHandler answers the fleet's questions for this JVM
   */
  public GovernorRuntime(RulesSource source, RuntimeHooks hooks, QuestionHandler questionHandler) {
    this.source = source;
    this.hooks = hooks;
    this.membership = new FleetMembership(source.fleet(), this::setUp);
    this.members = new MemberQueries(membership::fleet, questionHandler);
    this.warehouses = new Warehouses(source, hooks);
  }

  public Governor governor() {
    return hooks.governor();
  }

  public Rules rules() {
    return rules;
  }

  /** Why the source's latest content is not in force; null if it is. */
  public @Nullable String rulesProblem() {
    RulesStore known = store;
    return known == null ? null : known.problem();
  }

  public RulesSource source() {
    return source;
  }

  public FleetMembership membership() {
    return membership;
  }

  /** This JVM, and the other members of any fleet that it is in. */
  public MemberQueries members() {
    return members;
  }

  /** Those of the wrapped pools that are open. A pool adds and removes its own. */
  public List<PoolGate> poolGates() {
    return poolGates;
  }

  /** The wrapped pools in use, and the open connections that were made by URL. */
  public Set<DataSourceContext> dataSources() {
    return dataSources;
  }

  public History history() {
    return history;
  }

  public TableStatsRegistries tableStatsRegistries() {
    return tableStatsRegistries;
  }

  public Listeners listeners() {
    return listeners;
  }

  /** Those that some connection has used. */
  public Collection<Warehouse> warehouses() {
    return warehouses.all();
  }

  public List<AdmissionQueue> queues() {
    return warehouses().stream()
        .flatMap(each -> each.ruleset().queues().values().stream())
        .toList();
  }

  public boolean hasServerless() {
    return hooks.hasServerless();
  }

  /**
   * Finds a warehouse, or puts it in force.
   *
   * @param onlyLocal whether a serverless queue in it is an error
   */
  public Warehouse warehouse(String name, Mode mode, boolean onlyLocal) throws SQLException {
    lock.lock();
    try {
      String spelled = warehouses.spelling(name, rules, awaitsFleetRules());
      if (onlyLocal) {
        warehouses.requireNoServerless(spelled, rules);
      }
      return warehouses.open(spelled, mode, rules, membership.fleet());
    } finally {
      lock.unlock();
    }
  }

  /**
   * Reads the rules for a first user, on whose thread it must be called.
   *
   * @param named the source as that user has named it
   * @param askedAt when that user asked for its connection, as from {@link System#nanoTime}
   * @throws SQLException if there have never been good rules
   */
  public void readRules(RulesSource named, long askedAt) throws SQLException {
    RulesStore known = store;
    String member = membership.snapshot().member();
    // Rules may have been pushed while a JVM that started with none was out of the fleet.
    if (known == null || (awaitsFleetRules() && !member.equals(startedAs))) {
      store = open(named, askedAt);
      startedAs = member;
    } else {
      try {
        known.reload();
      } catch (InvalidRulesException e) {
        // Without a pool, an application often has no connection open.
        Log.sometimes(Level.WARNING, this, () -> LAST_GOOD + e.getMessage());
      }
    }
    enforceStoredRules();
  }

  private RulesStore open(RulesSource named, long askedAt) throws SQLException {
    try {
      RulesStore opened = named.open(membership::fleet);
      if (named.isFleet()) {
        new FleetRulesWait(opened, members, named.fallback()).await(askedAt);
      }
      return opened;
    } catch (InvalidRulesException e) {
      throw Settings.invalid(String.valueOf(e.getMessage()));
    }
  }

  public void pollRules() {
    try {
      if (requireNonNull(store).poll(System.nanoTime()).isPresent()) {
        enforceStoredRules();
      }
    } catch (InvalidRulesException e) {
      reject(e);
    }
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

  private void reject(InvalidRulesException problem) {
    Log.write(Level.WARNING, LAST_GOOD + problem.getMessage());
    listeners.tell(listener -> listener.rulesRejected(String.valueOf(problem.getMessage())));
  }

  /** Readies a new member of the fleet, which then begins to join. */
  private void setUp(Fleet fleet) {
    hooks.listenTo(fleet);
    lock.lock();
    try {
      warehouses.join(fleet);
    } finally {
      lock.unlock();
    }
    members.listenTo(fleet);
    tableStatsRegistries.shareWith(fleet);
    fleet.addListener(
        new Fleet.Listener() {
          @Override
          public void joined() {
            RulesInForce unused = fetchFleetRules();
          }
        });
  }

  private void enforceStoredRules() {
    lock.lock();
    try {
      Rules after = requireNonNull(store).rules();
      boolean first = !hasReadRules;
      hasReadRules = true;
      if (after.equals(rules)) {
        return;
      }
      if (!first) {
        String changes = RulesDiff.describe(rules, after);
        history.addRulesChange(changes);
        Log.write(
            Level.INFO, "JDBC Governor with " + source.describe() + " has new rules: " + changes);
      }
      rules = after;
      if (!warehouses().isEmpty()) {
        warehouses.apply(after);
        poolGates.forEach(PoolGate::refresh);
        hooks.rulesChanged(after);
      }
      listeners.tell(listener -> listener.rulesChanged(after));
    } finally {
      lock.unlock();
    }
  }

  private boolean awaitsFleetRules() {
    return source.isFleet()
        && source.fallback() == null
        && requireNonNull(store).version() == SharedRules.NONE;
  }
}
