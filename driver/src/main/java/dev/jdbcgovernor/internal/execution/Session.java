package dev.jdbcgovernor.internal.execution;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.admission.AdmissionQueue;
import dev.jdbcgovernor.internal.admission.PoolUsage;
import dev.jdbcgovernor.internal.admission.QueueClient;
import dev.jdbcgovernor.internal.admission.WaiterLocks;
import dev.jdbcgovernor.internal.analyze.TableUsage;
import dev.jdbcgovernor.internal.plan.Plan;
import dev.jdbcgovernor.internal.plan.Planner;
import dev.jdbcgovernor.internal.runtime.DataSourceContext;
import dev.jdbcgovernor.internal.sql.Control;
import dev.jdbcgovernor.internal.sql.Identifier;
import dev.jdbcgovernor.internal.sql.SqlFacts;
import dev.jdbcgovernor.internal.util.Log;
import dev.jdbcgovernor.internal.vendor.SessionContext;
import dev.jdbcgovernor.internal.vendor.Vendor;
import java.lang.System.Logger.Level;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** A connection as the application holds it: from open, or from the pool's loan, until close. */
public final class Session extends QueueClient {

  /** A pool that sits above the URL prefix, or below the wrapper. */
  public interface Pool {
    @Nullable PoolUsage share();

    /** Whether a session ends when the application returns its connection. */
    default boolean seesReturns() {
      return false;
    }

    /** Whether the pool itself runs the present statement, to test or set up a connection. */
    default boolean isCaller() {
      return false;
    }
  }

  private DataSourceContext dataSource;
  private Pool pool;

  // Null before the real connection is borrowed, and after it has gone back.
  private volatile @Nullable PhysicalConnection backend;
  private @Nullable Connection connection;

  /** What the context is expected to be while there is no backend. */
  private SessionContext expected;

  private @Nullable SessionContext plannedFor;
  private @Nullable Planner planner;

  /** Those that wait, or keep a slot between calls. Made on demand, and guarded by this. */
  private volatile @Nullable Set<SlotKeeper> pending;

  private volatile boolean closed;
  boolean refusedForPool;

  /** Whether a pool undoes setSchema and setCatalog depends on its configuration. */
  private boolean poolMayResetSettings;

  public Session(DataSourceContext dataSource, Pool pool, SessionContext expected) {
    super(pool.share());
    this.dataSource = dataSource;
    this.pool = pool;
    this.expected = expected;
  }

  public void attach(Connection real, PhysicalConnection state, boolean autoCommit) {
    state.thread = Thread.currentThread();
    state.lentBy = pool.seesReturns() ? pool() : null;
    state.transaction.setAutoCommit(autoCommit, dataSource.databaseUser());
    connection = real;
    backend = state;
  }

  /**
   * Lets go of the real connection, whose transaction the pool or the server rolls back.
   *
   * @return whether it is left with other settings than it began with
   */
  public boolean detach() {
    PhysicalConnection state = backend;
    if (state == null) {
      return false;
    }
    backend = null;
    state.transaction.writes.finish();
    if (state.transaction.endsOnReturnToPool()) {
      state.transaction.end(false, dataSource.databaseUser());
    }
    if (poolMayResetSettings) {
      state.transaction.context.distrust();
    }
    state.thread = null;
    state.lentBy = null;
    return state.transaction.context.hasDiverged();
  }

  /** Ends every wait and frees every resting slot. One that is at work frees its own. */
  public void close() {
    closed = true;
    if (pending != null) {
      pendingNow().forEach(SlotKeeper::abandon);
    }
  }

  /** Returns whether some statement had not reached the driver. */
  public boolean cancelWaits() {
    boolean any = false;
    for (SlotKeeper execution : pendingNow()) {
      any |= execution.cancel();
    }
    return any;
  }

  public boolean wasRefusedForPool() {
    return refusedForPool;
  }

  /** Whether it has settings, temporary tables or locks that a new session would lack. */
  public boolean hasOwnState() {
    PhysicalConnection state = backend;
    return (state != null && state.transaction.hasOwnState())
        || !planner().context().temporaryTables().isEmpty();
  }

  public boolean isClosed() {
    return closed;
  }

  public DataSourceContext dataSource() {
    return dataSource;
  }

  public SqlFacts factsOf(@Nullable String sql) {
    return planner().factsOf(sql);
  }

  @SuppressWarnings("ReferenceEquality") // A context stays the same object until it changes.
  public Planner planner() {
    PhysicalConnection state = backend;
    SessionContext context = state == null ? expected : contextOf(state);
    if (Migrations.runOnThisThread()) {
      return dataSource.plannerWithoutRules(context);
    }
    Planner current = planner;
    if (context != plannedFor || current == null) {
      current = dataSource.planner(context);
      planner = current;
      plannedFor = context;
    }
    return current;
  }

  public void autoCommitSet(boolean on) {
    PhysicalConnection state = backend;
    if (state != null) {
      if (state.transaction.setAutoCommit(on, dataSource.databaseUser())) {
        endStreams();
      }
    }
  }

  public void transactionEnded(boolean committed) {
    PhysicalConnection state = backend;
    if (state != null) {
      state.transaction.end(committed, dataSource.databaseUser());
      endStreams();
    }
  }

  public void savepointSet(Savepoint savepoint) {
    onTransaction(transaction -> transaction.savepoint(savepoint));
  }

  public void savepointReleased(Savepoint savepoint) {
    onTransaction(transaction -> transaction.release(savepoint));
  }

  public void rolledBackTo(Savepoint savepoint) {
    onTransaction(transaction -> transaction.rollBackTo(savepoint));
  }

  /** Notes a setting made through JDBC; null for one that this database ignores. */
  public void assigned(Control.@Nullable Setting setting, @Nullable String value) {
    if (setting == null) {
      return;
    }
    Control.Assign assign =
        new Control.Assign(
            setting, value == null ? null : List.of(new Identifier(value, true)), false);
    PhysicalConnection state = backend;
    if (state == null) {
      expected = expected.after(assign, expected);
    } else {
      boolean undoable =
          setting == Control.Setting.SEARCH_PATH && dataSource.vendor().isFullyTransactional();
      state.transaction.assign(assign, undoable);
      poolMayResetSettings |= setting != Control.Setting.APPLICATION_NAME;
    }
  }

  @Override
  public boolean inTransaction() {
    PhysicalConnection state = backend;
    return state != null && state.transaction.isOpen();
  }

  @Override
  public boolean holdsConnection() {
    return backend != null;
  }

  @Override
  public boolean threadIsWaiting() {
    PhysicalConnection state = backend;
    return state != null && state.waitingIn != null;
  }

  @Override
  protected void listHolders() {
    ActiveExecutions.listHolders();
  }

  @Override
  public WaiterLocks beginWait(AdmissionQueue queue) {
    return new LocalWaiterLocks(this, queue);
  }

  /** The context as the server has it, where the server can be asked unnoticed. */
  public SessionContext verifiedContext() {
    onTransaction(transaction -> transaction.context.distrust());
    return planner().context();
  }

  public SessionStatistics statistics() {
    return new SessionStatistics(this);
  }

  /** It must have one. */
  Connection connection() {
    return requireNonNull(connection);
  }

  @Nullable PhysicalConnection backend() {
    return backend;
  }

  /** The real connection, if a query of ours on it would go unnoticed just now. */
  @Nullable Connection connectionIfUnnoticed() {
    PhysicalConnection state = backend;
    return state != null && state.transaction.allowsQuery() ? connection : null;
  }

  boolean isPoolsOwnStatement() {
    return pool.isCaller();
  }

  /** Notes a statement that succeeded, and the rows that it changed. */
  public void ran(Plan plan, long rows) {
    PhysicalConnection state = backend;
    if (state == null) {
      return;
    }
    if (state.thread != Thread.currentThread()) {
      state.thread = Thread.currentThread();
    }
    if (plan.effects().onlyReads()) {
      state.transaction.read(plan.effects().queries());
    } else if (state.transaction.ran(plan, rows, dataSource.databaseUser())) {
      endStreams();
    }
  }

  /** Plain entries of one shape are summed, so that a batch counts as one change. */
  void ranBatch(List<SqlFacts> batch, IntToLongFunction rowsOfEntry) {
    Map<Plan, Long> sums = new LinkedHashMap<>();
    for (int i = 0; i < batch.size(); i++) {
      Plan plan = planner().plan(batch.get(i));
      TableUsage usage = plan.usage();
      if (usage != null) {
        usage.executing();
      }
      sums.merge(plan, rowsOfEntry.applyAsLong(i), Long::sum);
      boolean plain =
          plan.facts().statements().stream()
              .allMatch(part -> part.control() == null && !part.changesCatalog());
      if (!plain || i == batch.size() - 1) {
        sums.forEach(this::ran);
        sums.clear();
      }
    }
  }

  public void failed(Plan plan, SQLException error) {
    onTransaction(transaction -> transaction.failed(plan, error, dataSource.databaseUser()));
  }

  synchronized void track(SlotKeeper execution) {
    Set<SlotKeeper> executions = pending;
    if (executions == null) {
      executions = new HashSet<>();
      pending = executions;
    }
    executions.add(execution);
  }

  synchronized void untrack(SlotKeeper execution) {
    Set<SlotKeeper> executions = pending;
    if (executions != null) {
      executions.remove(execution);
    }
  }

  private List<SlotKeeper> pendingNow() {
    Set<SlotKeeper> executions = pending;
    if (executions == null) {
      return List.of();
    }
    synchronized (this) {
      return List.copyOf(executions);
    }
  }

  private void endStreams() {
    pendingNow().forEach(SlotKeeper::transactionEnded);
  }

  private void onTransaction(Consumer<Transaction> action) {
    PhysicalConnection state = backend;
    if (state != null) {
      action.accept(state.transaction);
    }
  }

  private SessionContext contextOf(PhysicalConnection state) {
    Transaction transaction = state.transaction;
    if (transaction.context.isDistrusted()
        && (!transaction.isOpen()
            || transaction.allowsQuery()
            || !dataSource.vendor().isFullyTransactional())
        && state.restingSlots.get() == 0) {
      Vendor vendor = dataSource.vendor();
      try {
        transaction.correct(
            vendor.quietly(requireNonNull(connection), vendor::readSession).context());
      } catch (SQLException e) {
        transaction.correct(transaction.context.current());
        Log.write(Level.DEBUG, "Could not read a session's settings again: " + Log.codeOf(e));
      }
    }
    return transaction.context.current();
  }
}
