package dev.jdbcgovernor.internal.execution;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.admission.AdmissionQueue;
import dev.jdbcgovernor.internal.admission.Borrow;
import dev.jdbcgovernor.internal.admission.PoolUsage;
import dev.jdbcgovernor.internal.admission.QueueClient;
import dev.jdbcgovernor.internal.admission.Refusal;
import dev.jdbcgovernor.internal.admission.WaiterLocks;
import dev.jdbcgovernor.internal.analyze.TableUsage;
import dev.jdbcgovernor.internal.plan.Plan;
import dev.jdbcgovernor.internal.plan.Planner;
import dev.jdbcgovernor.internal.runtime.DataSourceContext;
import dev.jdbcgovernor.internal.runtime.FunctionCatalog;
import dev.jdbcgovernor.internal.sql.Control;
import dev.jdbcgovernor.internal.sql.Identifier;
import dev.jdbcgovernor.internal.sql.SqlFacts;
import dev.jdbcgovernor.internal.util.Log;
import dev.jdbcgovernor.internal.util.SqlSupplier;
import dev.jdbcgovernor.internal.vendor.SessionContext;
import java.lang.System.Logger.Level;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A connection as the application holds it: from its opening, or from {@code getConnection()} of a
 * wrapped pool, until it is closed.
 */
public final class Session implements QueueClient {
  private final DataSourceContext dataSource;
  private final SessionPool pool;

  /** Null while the connection is given back, and once the session has ended. */
  private volatile @Nullable PhysicalConnection physical;

  private @Nullable Connection connection;

  private final BorrowState borrowState = new BorrowState(this);

  /** The latest context, and the planner for it. */
  private SessionContext context;

  private @Nullable Planner planner;

  /** Its executions that wait, or have an open cursor. Most sessions never have one. */
  private volatile @Nullable Set<Execution> pending;

  private volatile boolean closed;
  private volatile boolean aborted;
  private boolean refusedForPool;
  private boolean notesRoutineCalls;

  /** Whether a pool undoes setSchema and setCatalog depends on its configuration. */
  private boolean contextMayChangeOnReturn;

  public Session(DataSourceContext dataSource, SessionPool pool) {
    this.dataSource = dataSource;
    this.pool = pool;
    this.context = dataSource.report().context();
  }

  /** Gives it its real connection. */
  public void attach(Connection real, PhysicalConnection state) {
    state.setUser(Thread.currentThread(), pool.seesReturns() ? pool.usage() : null);
    if (pool.mayCommitAfterReturn()) {
      SessionStatistics.takeBackFromManager(state);
    }
    state.transaction().setAutoCommit(state.readAutoCommit(), dataSource.databaseUser());
    connection = real;
    physical = state;
  }

  /** Whether its connection has been closed below it, by the pool or through {@code unwrap}. */
  public boolean hasLostConnection() {
    PhysicalConnection state = physical;
    try {
      return state != null && (!state.isOpen() || connection().isClosed());
    } catch (SQLException e) {
      return true;
    }
  }

  public BorrowState borrowState() {
    return borrowState;
  }

  /** Lets go of the real connection, whose transaction the pool or the server rolls back. */
  public void detach() {
    PhysicalConnection state = physical;
    if (state == null) {
      return;
    }
    physical = null;
    Transaction transaction = state.transaction();
    transaction.writes.finish();
    if (pool.mayCommitAfterReturn()) {
      SessionStatistics.leaveToManager(state);
    }
    if (transaction.endsOnReturnToPool()) {
      transaction.end(false, dataSource.databaseUser());
    }
    if (contextMayChangeOnReturn) {
      transaction.context.distrust();
    }
    state.setUser(null, null);
  }

  /** Ends every wait and every open cursor. A call that is in the driver ends by itself. */
  public void close() {
    closed = true;
    forEachPending(Execution::abandon);
    borrowState.releaseSlot();
  }

  public void abort() {
    aborted = true;
    close();
  }

  /** Returns whether some statement had not reached the driver. */
  public boolean cancelWaits() {
    Set<Execution> executions = pending;
    return executions != null
        && executions.stream().filter(Execution::cancelIfNotInDriver).count() > 0;
  }

  public boolean isClosed() {
    return closed;
  }

  public boolean isInAutoCommit() {
    PhysicalConnection state = physical;
    return state == null || state.transaction().isInAutoCommit();
  }

  public boolean wasRefusedForPool() {
    return refusedForPool;
  }

  /** Whether it has settings, temporary tables or locks that a new session would lack. */
  public boolean hasOwnState() {
    PhysicalConnection state = physical;
    return (state != null && state.transaction().hasOwnState())
        || !planner().context().temporaryTables().isEmpty();
  }

  /** From now on it notes the routines that it runs. Only offload needs to know them. */
  public void noteRoutineCalls() {
    notesRoutineCalls = true;
  }

  /** Those of its present connection, from all who have borrowed it. Null while it has none. */
  public @Nullable RoutineCalls routineCalls() {
    PhysicalConnection state = physical;
    return state == null ? null : state.transaction().routineCalls();
  }

  public DataSourceContext dataSource() {
    return dataSource;
  }

  public @Nullable PhysicalConnection physical() {
    return physical;
  }

  public SessionStatistics statistics() {
    return new SessionStatistics(this);
  }

  public SqlFacts factsOf(@Nullable String sql) {
    return planner().factsOf(sql);
  }

  @SuppressWarnings("ReferenceEquality") // A context stays the same object until it changes.
  public Planner planner() {
    PhysicalConnection state = physical;
    SessionContext current = state == null ? context : contextOf(state);
    if (Migrations.runOnThisThread()) {
      return dataSource.plannerWithoutRules(current);
    }
    Planner known = planner;
    if (current != context || known == null) {
      known = dataSource.planner(current);
      planner = known;
      context = current;
    }
    return known;
  }

  /**
   * Makes a plan that {@link Plan#isGuess} again, and reads the catalog on this session's
   * connection to do so. Where that cannot be done safely, it returns the same plan.
   */
  public Plan resolveInPlace(Plan guess) {
    PhysicalConnection state = physical;
    if (!guess.isGuess() || state == null || !state.mayBeAsked(guess.effects().queries())) {
      return guess;
    }
    SessionContext current = guess.context();
    boolean shareable =
        current.role().equals(current.user()) && !state.transaction().hasChangedCatalog();
    Connection driverConnection = state.driverConnection();
    return driverConnection == null ? guess : guess.resolvedOn(driverConnection, shareable);
  }

  /**
   * Has the server asked for the context again, because it may have changed without our seeing it.
   */
  public void distrustContext() {
    onTransaction(transaction -> transaction.context.distrust());
  }

  /** The context as the server has it, where the server can be asked unnoticed. */
  public SessionContext verifiedContext() {
    distrustContext();
    return planner().context();
  }

  // What the application does through JDBC follows.

  public void autoCommitSet(boolean on) {
    PhysicalConnection state = physical;
    if (state != null && state.transaction().setAutoCommit(on, dataSource.databaseUser())) {
      endCursors();
    }
  }

  public void transactionEnded(boolean committed) {
    onTransaction(transaction -> transaction.end(committed, dataSource.databaseUser()));
    endCursors();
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

  public void networkTimeoutSet(@Nullable Executor executor) {
    pool.networkTimeoutSet(executor);
  }

  /** Notes a setting. It is null where this database ignores the call. */
  public void assigned(Control.@Nullable Setting setting, @Nullable String value) {
    if (setting == null) {
      return;
    }
    Control.Assign assign =
        new Control.Assign(
            setting, value == null ? null : List.of(new Identifier(value, true)), false);
    boolean undoable =
        setting == Control.Setting.SEARCH_PATH && dataSource.vendor().isFullyTransactional();
    onTransaction(transaction -> transaction.assign(assign, undoable));
    contextMayChangeOnReturn |= setting != Control.Setting.APPLICATION_NAME;
  }

  /** Notes a statement that succeeded, and the rows that it changed. */
  public void ran(Plan plan, long rows) {
    PhysicalConnection state = physical;
    if (state == null) {
      return;
    }
    state.usedByCurrentThread();
    if (notesRoutineCalls) {
      state.transaction().routineCalls().sent(plan, true);
    }
    if (plan.effects().onlyReads()) {
      state.transaction().read(plan.effects().queries());
    } else if (state.transaction().ran(plan, rows, dataSource.databaseUser())) {
      endCursors();
    }
  }

  public void failed(Plan plan, SQLException error) {
    if (notesRoutineCalls) {
      onTransaction(transaction -> transaction.routineCalls().sent(plan, false));
    }
    onTransaction(transaction -> transaction.failed(plan, error, dataSource.databaseUser()));
  }

  // What a queue needs follows.

  @Override
  public @Nullable PoolUsage pool() {
    return pool.usage();
  }

  @Override
  public @Nullable Borrow borrow() {
    return borrowState.borrow();
  }

  @Override
  public boolean inTransaction() {
    PhysicalConnection state = physical;
    return state != null && state.transaction().isOpen();
  }

  @Override
  public boolean holdsConnection() {
    return physical != null;
  }

  @Override
  public boolean canGiveBackConnection() {
    return pool.canGiveBack();
  }

  @Override
  public boolean giveBackConnection() {
    return pool.giveBack();
  }

  @Override
  public boolean threadIsWaiting() {
    PhysicalConnection state = physical;
    return state != null && state.waitingIn() != null;
  }

  @Override
  public WaiterLocks beginWait(AdmissionQueue queue) {
    return new LocalWaiterLocks(this, queue);
  }

  // What an execution needs follows.

  /** Replaces a connection that was given back, and says whether there was one to replace. */
  boolean borrowAgain() throws SQLException {
    return pool.borrowAgain();
  }

  void pinConnection() throws SQLException {
    pool.pin();
  }

  /** Makes the driver's call, and follows what a failure does to the transaction. */
  <T extends @Nullable Object> T execute(Execution execution, SqlSupplier<T> call)
      throws SQLException {
    Plan plan = execution.plan();
    TableUsage writing = plan.effects().changesRows() ? plan.usage() : null;
    if (writing != null) {
      statistics().writing(writing);
    }
    try {
      return call.get();
    } catch (SQLException e) {
      execution.plans().forEach(each -> failed(each, e));
      throw e;
    } finally {
      if (writing != null) {
        statistics().writing(null);
      }
    }
  }

  void ran(Execution execution, @Nullable Object result) {
    Plan plan = execution.plan();
    List<SqlFacts> batch = execution.batch();
    ExecutionTarget target = execution.target();
    if (batch == null || batch.size() == 1) {
      boolean counts = plan.effects().changesRows() && plan.usage() != null;
      ran(plan, counts ? target.rowsChanged(result, -1) : 0);
    } else {
      ranBatch(batch, entry -> target.rowsChanged(result, entry));
    }
  }

  void refused(Refusal.Reason reason) {
    refusedForPool |= reason == Refusal.Reason.POOL_TIED_UP;
  }

  synchronized void track(Execution execution) {
    Set<Execution> executions = pending == null ? ConcurrentHashMap.newKeySet(2) : pending;
    executions.add(execution);
    pending = executions;
  }

  void untrack(Execution execution) {
    requireNonNull(pending).remove(execution);
  }

  boolean isAborted() {
    return aborted;
  }

  boolean isPoolsOwnStatement() {
    return pool.isCaller();
  }

  /** It must have one. */
  Connection connection() {
    return requireNonNull(connection);
  }

  /** The real connection, if a query of ours on it would go unnoticed just now. */
  public @Nullable Connection connectionIfUnnoticed() {
    PhysicalConnection state = physical;
    return state != null && state.transaction().allowsQuery() ? connection : null;
  }

  /** Whether any of these functions may have side effects. It may wait for the catalog. */
  public FunctionCatalog.Verdict judgeFunctions(Set<String> names) {
    FunctionCatalog functions = dataSource.databaseUser().functions();
    return functions.judge(names, () -> inTransaction() ? null : connectionIfUnnoticed());
  }

  /** Plain entries of one shape are summed, so that a batch counts as one change. */
  private void ranBatch(List<SqlFacts> batch, IntToLongFunction rowsOfEntry) {
    Map<Plan, Long> sums = new LinkedHashMap<>();
    long now = System.nanoTime();
    for (int i = 0; i < batch.size(); i++) {
      Plan plan = planner().plan(batch.get(i), now);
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

  private void endCursors() {
    forEachPending(
        execution -> {
          OpenCursor cursor = execution.cursor();
          if (cursor != null) {
            cursor.transactionEnded();
          }
        });
  }

  private void forEachPending(Consumer<Execution> action) {
    Set<Execution> executions = pending;
    if (executions != null) {
      executions.forEach(action);
    }
  }

  private void onTransaction(Consumer<Transaction> action) {
    PhysicalConnection state = physical;
    if (state != null) {
      action.accept(state.transaction());
    }
  }

  private static SessionContext contextOf(PhysicalConnection state) {
    Transaction transaction = state.transaction();
    if (transaction.context.isDistrusted() && state.mayBeAsked(false)) {
      try {
        transaction.correct(state.readContext());
      } catch (SQLException | RuntimeException e) {
        transaction.correct(transaction.context.current());
        Log.write(Level.DEBUG, "Could not read a session's settings again: " + Log.codeOf(e));
      }
    }
    return transaction.context.current();
  }
}
