package dev.jdbcgovernor.internal.jdbc;

import dev.jdbcgovernor.internal.commands.Answer;
import dev.jdbcgovernor.internal.commands.PlanNotes;
import dev.jdbcgovernor.internal.commands.Table;
import dev.jdbcgovernor.internal.queue.Ticket;
import dev.jdbcgovernor.internal.session.Execution;
import dev.jdbcgovernor.internal.util.SqlSupplier;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a statement's last execution left: the driver's results, or an answer of ours instead. */
final class Results {
  private final GovernedStatement owner;

  // The same result gets the same wrapper, as often as it is asked for.
  private @Nullable GovernedResultSet rows;
  private @Nullable GovernedResultSet keys;

  private boolean answered;
  private @Nullable OwnRows ownRows;
  private final List<OwnRows> keptOpen = new ArrayList<>(0);
  private long ownCount = -1;
  private Iterator<Answer.Result> ownResults = Collections.emptyIterator();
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
      lateCounts.readTheRest(owner.statement, rows);
      lateCounts = null;
    }
    if (answered) {
      ownResults = Collections.emptyIterator();
      nextOwn(Statement.CLOSE_ALL_RESULTS);
      answered = false;
    }
    ownWarnings = null;
  }

  void answer(Answer answer) throws SQLException {
    if (rows != null) {
      rows.close();
    }
    answered = true;
    ownResults = answer.results().iterator();
    nextOwn(Statement.CLOSE_ALL_RESULTS);
    warn(answer.warnings());
  }

  /** Takes in what the driver's execution returned: rows, whether it has any, or a count. */
  void executed(@Nullable Object result) throws SQLException {
    Execution.FollowUp followUp = owner.execution.takeFollowUp();
    if (followUp != null && followUp.countsFollow()) {
      lateCounts = LateCounts.of(followUp.plan(), owner.session, result);
    }
    if (result instanceof ResultSet returned) {
      wrap(returned);
    } else if (followUp != null && Boolean.TRUE.equals(result)) {
      wrap(owner.statement.getResultSet());
    }
    List<String> notes =
        followUp == null ? List.of() : PlanNotes.of(followUp.plan(), followUp.analyzed());
    if (followUp != null && !notes.isEmpty()) {
      boolean hasRows = result instanceof ResultSet || Boolean.TRUE.equals(result);
      if (hasRows
          && rows != null
          && PlanNotes.fitIntoPlan(followUp.plan().facts(), owner.session.planner().context())) {
        ownRows = new OwnRows(owner, PlanNotes.appendedTo(Table.copyOf(rows), notes), maxRows);
        answered = true;
      } else {
        warn(notes);
      }
    }
  }

  /** The rows of {@code executeQuery}. */
  @Nullable ResultSet queried() {
    return answered ? own() : rows;
  }

  @Nullable ResultSet current() throws SQLException {
    return answered ? own() : wrap(owner.statement.getResultSet());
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
      lateCounts.readRestOf(rows);
    }
    boolean more = owner.execution.nextResult(ofDriver);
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

  void closed(GovernedResultSet closed) throws SQLException {
    if (closed == rows && owner.detour != null) {
      owner.detour.rowsClosed();
    }
  }

  void ownRowsClosed() throws SQLException {
    if (closesOnCompletion
        && !ownResults.hasNext()
        && (ownRows == null || ownRows.isClosed())
        && keptOpen.stream().allMatch(OwnRows::isClosed)) {
      owner.close();
    }
  }

  boolean isCursorClosed() throws SQLException {
    return rows != null && rows.isClosed();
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
    Answer.Result next = ownResults.hasNext() ? ownResults.next() : new Answer.Result(null, -1);
    ownRows = next.rows() == null ? null : new OwnRows(owner, next.rows(), maxRows);
    ownCount = next.count();
    return ownRows != null;
  }

  private @Nullable ResultSet wrap(@Nullable ResultSet inner) {
    if (inner == null) {
      return null;
    }
    Ticket ticket = owner.execution.cursorTicket();
    if (rows != null && rows.rows == inner) {
      // Some drivers use one result set object for every execution.
      rows.ticket = ticket;
    } else if (lateCounts == null) {
      rows = new GovernedResultSet(owner.connection, owner, inner, ticket);
    } else {
      rows = lateCounts.counting(owner, inner, ticket);
    }
    return rows;
  }
}
