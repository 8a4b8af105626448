package dev.jdbcgovernor.internal.execution;

import dev.jdbcgovernor.internal.admission.Permit;
import dev.jdbcgovernor.internal.analyze.SessionWrites;
import dev.jdbcgovernor.internal.analyze.TableUsage;
import dev.jdbcgovernor.internal.analyze.TableWriter;
import dev.jdbcgovernor.internal.plan.Plan;
import dev.jdbcgovernor.internal.plan.SessionDependency;
import dev.jdbcgovernor.internal.runtime.DatabaseUser;
import dev.jdbcgovernor.internal.sql.Control;
import dev.jdbcgovernor.internal.sql.Identifier;
import dev.jdbcgovernor.internal.sql.StatementFacts;
import dev.jdbcgovernor.internal.vendor.Analyzer;
import dev.jdbcgovernor.internal.vendor.SessionContext;
import dev.jdbcgovernor.internal.vendor.Vendor;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Follows a connection's transactions from the calls and the SQL that pass through, without asking
 * the server.
 *
 * <p>Threads may share a connection, so changes are synchronized; nothing here blocks. Reads are
 * not: what they feed, loans and statistics, can bear a stale value.
 */
public final class Transaction {

  private static final int MAX_SAVEPOINTS = 256;

  private record Mark(Object savepoint, ContextTracker.State context, SessionWrites.Mark writes) {}

  /** Takes the changed rows that an execution did not return. */
  public interface RowCounter {
    void add(StatementFacts part, long rows);
  }

  public final ContextTracker context;
  public final SessionWrites writes = new SessionWrites();
  private final Vendor vendor;

  private boolean autoCommit = true;
  private boolean begunInSql;
  private boolean open;
  private boolean queried;
  private boolean failed;
  private boolean changedCatalog;
  private boolean customised;

  private int rollbacks;
  private @Nullable RoutineCalls routineCalls;
  private final HeldLocks locks = new HeldLocks();

  private final List<Mark> savepoints = new ArrayList<>();

  /** A slot holder that this transaction was seen to block. */
  private @Nullable Permit blockedHolder;

  public Transaction(Vendor vendor, SessionContext initial) {
    this.vendor = vendor;
    this.context = new ContextTracker(initial);
  }

  @Nullable Permit blockedHolder() {
    return blockedHolder;
  }

  void setBlockedHolder(Permit holder) {
    blockedHolder = holder;
  }

  boolean isInAutoCommit() {
    return autoCommit;
  }

  public boolean isOpen() {
    return open;
  }

  boolean hasFailed() {
    return failed;
  }

  /** Whether it has run DDL that other sessions do not see yet. */
  boolean hasChangedCatalog() {
    return changedCatalog;
  }

  public boolean mayHoldLock() {
    return (open && queried) || locks.any();
  }

  /** Whether the session has settings or locks that a new one would lack. */
  public boolean hasOwnState() {
    return customised || locks.outliveTransaction();
  }

  /** It is made on first use, because only a session with a second endpoint needs it. */
  synchronized RoutineCalls routineCalls() {
    if (routineCalls == null) {
      routineCalls = new RoutineCalls();
    }
    return routineCalls;
  }

  /** A pool knows nothing of a transaction that was begun in SQL, and leaves it open. */
  public boolean endsOnReturnToPool() {
    return open && !autoCommit;
  }

  public synchronized Set<String> lockedNames() {
    return locks.names();
  }

  public synchronized boolean hasLockedAny(Set<String> names) {
    return locks.includeAny(names);
  }

  /** Whether a query of ours would neither begin the transaction nor fix its snapshot. */
  public boolean allowsQuery() {
    return open ? queried && !failed : autoCommit;
  }

  /**
   * The application's connection as a place for SQL of ours; null in a transaction that has failed.
   */
  public Analyzer.@Nullable Target analyzeTargetOn(Connection connection) {
    return failed ? null : new Analyzer.Target(connection, true, open || !autoCommit, 0);
  }

  /** Rows that are reported late count unless something has been rolled back since. */
  public RowCounter rowCounter(TableUsage usage) {
    int rollbacksBefore = rollbacks;
    return (part, rows) -> {
      TableWriter writer = usage.writerOf(part);
      synchronized (this) {
        if (writer != null && rollbacks == rollbacksBefore) {
          writes.wrote(writer, rows);
          if (!open) {
            writes.end(true);
          }
        }
      }
    };
  }

  /** Returns whether that commits. */
  public boolean setAutoCommit(boolean on, DatabaseUser databaseUser) {
    boolean commits = on && !autoCommit;
    if (commits) {
      end(true, databaseUser);
    }
    autoCommit = on;
    return commits;
  }

  /** A statement that only read. Returns at once, since nearly all do. */
  public void read(boolean queries) {
    if (!autoCommit || begunInSql) {
      open = true;
      queried |= queries;
      failed = false;
    }
  }

  /**
   * Follows a statement that did more than read.
   *
   * @param rows how many it changed
   * @return whether it ended a transaction
   */
  public synchronized boolean ran(Plan plan, long rows, DatabaseUser databaseUser) {
    boolean ended = false;
    TableUsage usage = plan.usage();
    long uncredited = rows;
    for (StatementFacts statement : plan.facts().statements()) {
      TableWriter writer = usage == null ? null : usage.writerOf(statement);
      if (writer != null) {
        writes.wrote(writer, uncredited);
      }
      // An execution returns the first statement's count.
      uncredited = 0;
      ended |= follow(statement, plan, databaseUser);
    }
    if (plan.effects().sessionDependency() == SessionDependency.CHANGES_SESSION) {
      noteCustomising(plan.facts().statements());
    }
    if (open) {
      queried |= plan.effects().queries();
      locks.takenInTransaction(plan.effects());
    } else {
      end(true, databaseUser);
    }
    return ended;
  }

  /** How far a failed string got is unknown, so only what is safe to assume is. */
  public synchronized void failed(Plan plan, SQLException error, DatabaseUser databaseUser) {
    List<StatementFacts> statements = plan.facts().statements();
    Control first = statements.isEmpty() ? null : statements.get(0).control();
    // A setting that was made before the error may outlive it.
    customised |=
        plan.effects().sessionDependency() == SessionDependency.CHANGES_SESSION
            && (statements.size() > 1 || (first == null && !vendor.isFullyTransactional()));
    if (first instanceof Control.Commit
        || (!vendor.isFullyTransactional() && "40001".equals(error.getSQLState()))) {
      end(false, databaseUser);
      return;
    }
    if (statements.size() > 1 && !plan.effects().onlyReads()) {
      begunInSql |= first instanceof Control.Begin;
      changedCatalog |= statements.stream().anyMatch(StatementFacts::changesCatalog);
      if (statements.stream().anyMatch(statement -> statement.control() != null)) {
        context.distrust();
      }
    }
    if (!autoCommit || begunInSql) {
      open = true;
      queried = true;
      failed = vendor.isFullyTransactional();
      locks.takenInTransaction(plan.effects());
    } else {
      end(true, databaseUser);
    }
  }

  /** A setting changed through JDBC, which the driver sends as SQL. */
  public synchronized void assign(Control.Assign assign, boolean undoable) {
    open |= undoable && !autoCommit;
    context.assign(assign, undoable && open);
  }

  public synchronized void correct(SessionContext reported) {
    context.correct(reported, open && vendor.isFullyTransactional());
  }

  public synchronized void savepoint(Object savepoint) {
    open |= !autoCommit;
    if (savepoints.size() == MAX_SAVEPOINTS) {
      savepoints.remove(0);
    }
    savepoints.add(new Mark(savepoint, context.state(), writes.mark()));
  }

  public synchronized void release(Object savepoint) {
    int index = indexOf(savepoint);
    if (index >= 0) {
      savepoints.subList(index, savepoints.size()).clear();
    }
  }

  public synchronized void rollBackTo(Object savepoint) {
    failed = false;
    blockedHolder = null;
    rollbacks++;
    int index = indexOf(savepoint);
    if (index >= 0) {
      Mark mark = savepoints.get(index);
      savepoints.subList(index + 1, savepoints.size()).clear();
      writes.rollBackTo(mark.writes());
      if (vendor.isFullyTransactional()) {
        context.rollBackTo(mark.context());
      }
    }
  }

  public synchronized void end(boolean commit, DatabaseUser databaseUser) {
    boolean committed = commit && !failed;
    if (changedCatalog) {
      databaseUser.catalogChanged();
    }
    writes.end(committed);
    rollbacks += committed ? 0 : 1;
    context.endTransaction(committed);
    savepoints.clear();
    locks.transactionEnded();
    begunInSql = false;
    open = false;
    queried = false;
    failed = false;
    changedCatalog = false;
    blockedHolder = null;
  }

  private boolean follow(StatementFacts statement, Plan plan, DatabaseUser databaseUser) {
    open |= !autoCommit;
    Control control = statement.control();
    if (control instanceof Control.Commit commit) {
      return endInSql(true, commit.chain(), databaseUser);
    }
    if (control instanceof Control.Rollback rollback) {
      return endInSql(false, rollback.chain(), databaseUser);
    }
    failed = false;
    if (control != null) {
      follow(control, databaseUser);
    }
    if (statement.commandTag().equals("DISCARD ALL")
        || statement.commandTag().equals("DISCARD TEMP")) {
      context.change(SessionContext::withoutObjects, open);
    }
    if (statement.takesSessionLock()) {
      locks.takenForSession(plan.effects());
    } else if (statement.releasesLock()) {
      blockedHolder = null;
      if (control == null) {
        locks.releasedOne();
      }
    }
    return statement.changesCatalog() && followDdl(statement, databaseUser);
  }

  private void follow(Control control, DatabaseUser databaseUser) {
    if (control instanceof Control.Begin) {
      begunInSql = true;
      open = true;
    } else if (control instanceof Control.Savepoint savepoint) {
      savepoint(savepoint.name());
    } else if (control instanceof Control.ReleaseSavepoint savepoint) {
      release(savepoint.name());
    } else if (control instanceof Control.RollbackTo savepoint) {
      rollBackTo(savepoint.name());
    } else if (control instanceof Control.Assign assign) {
      if (assign.setting() == Control.Setting.AUTO_COMMIT) {
        setAutoCommit(isOn(assign), databaseUser);
      } else {
        context.assign(assign, vendor.isFullyTransactional() && open);
      }
    } else {
      context.distrust();
    }
  }

  /** Temporary tables are the session's own, and leave everyone else's cached names alone. */
  private boolean followDdl(StatementFacts statement, DatabaseUser databaseUser) {
    writes.catalogChanged();
    SessionContext session = context.current();
    List<String> names =
        statement.writeTables().stream().map(table -> session.fold(table.name())).toList();
    boolean onTemporary =
        !names.isEmpty()
            && statement.writeTables().stream()
                .allMatch(table -> vendor.isTemporary(table, session));
    boolean creates = statement.createsTemporary();
    context.change(
        before -> before.withViewsAfter(statement, vendor), vendor.isFullyTransactional() && open);
    if (creates || (onTemporary && statement.commandTag().matches("DROP (TABLE|VIEW)"))) {
      for (String name : names) {
        UnaryOperator<SessionContext> change = before -> before.withTemporaryTable(name, creates);
        if (creates && statement.dropsAtCommit()) {
          context.changeUntilCommit(change);
        } else {
          context.change(change, vendor.isFullyTransactional() && open);
        }
      }
    } else if (!onTemporary) {
      changedCatalog = true;
      if (vendor.commitsOnDdl()) {
        return endInSql(true, false, databaseUser);
      }
    }
    return false;
  }

  private boolean endInSql(boolean commit, boolean chain, DatabaseUser databaseUser) {
    end(commit, databaseUser);
    begunInSql = chain;
    open = chain;
    return true;
  }

  /** Settings that the context follows need no flag: they can be compared. */
  private void noteCustomising(List<StatementFacts> statements) {
    Control only = statements.size() == 1 ? statements.get(0).control() : null;
    // A reset inside a transaction may yet be rolled back.
    customised =
        only instanceof Control.ResetAll
            ? customised && open
            : customised || !(only instanceof Control.Assign);
  }

  private int indexOf(Object savepoint) {
    int index = savepoints.size() - 1;
    while (index >= 0 && !savepoints.get(index).savepoint().equals(savepoint)) {
      index--;
    }
    return index;
  }

  private static boolean isOn(Control.Assign assign) {
    List<Identifier> values = assign.values();
    return values == null || values.stream().noneMatch(v -> v.text().matches("(?i)0|off|false"));
  }
}
