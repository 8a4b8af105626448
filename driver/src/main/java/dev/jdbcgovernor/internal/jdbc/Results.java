package dev.jdbcgovernor.internal.jdbc;

import dev.jdbcgovernor.internal.admin.CommandResult;
import dev.jdbcgovernor.internal.admin.OwnCall;
import dev.jdbcgovernor.internal.admin.OwnStatements;
import dev.jdbcgovernor.internal.admin.PlanNotes;
import dev.jdbcgovernor.internal.admin.ResultTable;
import dev.jdbcgovernor.internal.execution.OpenCursor;
import dev.jdbcgovernor.internal.sql.SqlFacts;
import dev.jdbcgovernor.internal.util.SqlRunnable;
import dev.jdbcgovernor.internal.util.SqlSupplier;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** What a statement's last execution left besides the driver's rows, or instead of them. */
final class Results {
  private final GovernedStatement owner;

  private @Nullable GovernedResultSet keys;

  /** What cancels a statement of ours that is running. */
  volatile @Nullable SqlRunnable cancelOwn;

  private boolean answered;
  private @Nullable OwnRows ownRows;
  private final List<OwnRows> keptOpen = new ArrayList<>(0);
  private long ownCount = -1;
  private Iterator<CommandResult.Result> ownResults = Collections.emptyIterator();
  private @Nullable SQLWarning ownWarnings;
  private @Nullable LateCounts lateCounts;

  // The statement's settings, which the driver cannot apply to rows of ours.
  long maxRows;
  boolean closesOnCompletion;

  Results(GovernedStatement owner) {
    this.owner = owner;
  }

  /** Before the next execution, and before closing. */
  void discard() throws SQLException {
    if (lateCounts != null) {
      lateCounts.readTheRest(owner.statement, owner.rows);
      lateCounts = null;
    }
    if (answered) {
      ownResults = Collections.emptyIterator();
      nextOwn(Statement.CLOSE_ALL_RESULTS);
      answered = false;
    }
    ownWarnings = null;
  }

  /** Carries out a statement of ours. */
  void answerOwn(String sql, SqlFacts facts) throws SQLException {
    owner.statement.clearWarnings();
    answer(CommandResult.NOTHING);
    AtomicReference<@Nullable SqlRunnable> cancel = new AtomicReference<>();
    cancelOwn = () -> Objects.requireNonNullElse(cancel.get(), () -> {}).run();
    try {
      answer(
          OwnStatements.answer(
              new OwnCall(
                  owner.session(),
                  sql,
                  facts,
                  owner instanceof PreparedStatement,
                  owner.ownParameters(),
                  owner.queryTimeoutSeconds,
                  owner.connection,
                  owner.connection::pinned,
                  cancel::set)));
    } finally {
      cancelOwn = null;
    }
  }

  private void answer(CommandResult answer) throws SQLException {
    if (owner.rows != null) {
      owner.rows.close();
    }
    answered = true;
    ownResults = answer.results().iterator();
    nextOwn(Statement.CLOSE_ALL_RESULTS);
    warn(answer.warnings());
  }

  /** Takes in what the driver's execution returned: rows, whether it has any, or a count. */
  void followUp(FollowUp followUp, @Nullable Object result) throws SQLException {
    if (followUp.countsFollow()) {
      lateCounts = LateCounts.of(followUp.plan(), owner.session(), result);
    }
    if (result instanceof ResultSet returned) {
      owner.wrap(returned);
    } else if (Boolean.TRUE.equals(result)) {
      owner.wrap(owner.statement.getResultSet());
    }
    List<String> notes = PlanNotes.of(followUp.plan(), followUp.analyzed());
    if (!notes.isEmpty()) {
      boolean hasRows = result instanceof ResultSet || Boolean.TRUE.equals(result);
      if (hasRows
          && owner.rows != null
          && PlanNotes.fitIntoPlan(followUp.plan().facts(), owner.session().planner().context())) {
        ownRows =
            new OwnRows(
                owner, PlanNotes.appendedTo(ResultTable.copyOf(owner.rows), notes), maxRows);
        answered = true;
      } else {
        warn(notes);
      }
    }
  }

  /** The rows of {@code executeQuery}. */
  @Nullable ResultSet queried() {
    return answered ? own() : owner.rows;
  }

  @Nullable ResultSet current() throws SQLException {
    return answered ? own() : owner.wrap(owner.statement.getResultSet());
  }

  long updateCount(SqlSupplier<? extends Number> ofDriver) throws SQLException {
    return answered ? ownCount : ofDriver.get().longValue();
  }

  /** Takes what {@link Statement#getMoreResults(int)} takes. */
  boolean next(int current, SqlSupplier<Boolean> ofDriver) throws SQLException {
    if (answered) {
      return nextOwn(current);
    }
    if (lateCounts != null && current != Statement.KEEP_CURRENT_RESULT) {
      lateCounts.readRestOf(owner.rows);
    }
    OpenCursor cursor = owner.executor.cursor();
    boolean more = cursor == null ? ofDriver.get() : cursor.nextResult(ofDriver);
    if (lateCounts != null) {
      lateCounts.movedOn(owner.statement, more);
    }
    return more;
  }

  @Nullable ResultSet generatedKeys() throws SQLException {
    ResultSet inner = owner.statement.getGeneratedKeys();
    if (inner == null) {
      return null;
    }
    if (keys == null || keys.rows != inner) {
      keys = new GovernedResultSet(owner.connection, owner, inner, null);
    }
    return keys;
  }

  @Nullable SQLWarning warnings() throws SQLException {
    return ownWarnings != null ? ownWarnings : owner.statement.getWarnings();
  }

  void clearWarnings() {
    ownWarnings = null;
  }

  void ownRowsClosed() throws SQLException {
    if (closesOnCompletion
        && !ownResults.hasNext()
        && (ownRows == null || ownRows.isClosed())
        && keptOpen.stream().allMatch(OwnRows::isClosed)) {
      owner.close();
    }
  }

  /** The driver's warnings follow ours, if it had a part in the execution. */
  private void warn(List<String> messages) throws SQLException {
    for (String message : messages) {
      SQLWarning warning = new SQLWarning(message, "01000");
      if (ownWarnings == null) {
        ownWarnings = warning;
      } else {
        ownWarnings.setNextWarning(warning);
      }
    }
    if (ownWarnings != null && !answered) {
      ownWarnings.setNextWarning(owner.statement.getWarnings());
    }
  }

  private @Nullable ResultSet own() {
    return ownRows == null ? null : ownRows.resultSet();
  }

  private boolean nextOwn(int current) {
    if (ownRows != null && current == Statement.KEEP_CURRENT_RESULT) {
      keptOpen.add(ownRows);
    } else if (ownRows != null) {
      ownRows.discard();
    }
    if (current == Statement.CLOSE_ALL_RESULTS) {
      keptOpen.forEach(OwnRows::discard);
      keptOpen.clear();
    }
    CommandResult.Result next =
        ownResults.hasNext() ? ownResults.next() : new CommandResult.Result(null, -1);
    ownRows = next.rows() == null ? null : new OwnRows(owner, next.rows(), maxRows);
    ownCount = next.count();
    return ownRows != null;
  }

  GovernedResultSet govern(ResultSet inner, @Nullable OpenCursor cursor) {
    return lateCounts == null
        ? new GovernedResultSet(owner.connection, owner, inner, cursor)
        : lateCounts.counting(owner, inner, cursor);
  }
}
