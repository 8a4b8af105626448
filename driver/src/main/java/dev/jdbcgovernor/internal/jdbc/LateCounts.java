package dev.jdbcgovernor.internal.jdbc;

import dev.jdbcgovernor.internal.execution.OpenCursor;
import dev.jdbcgovernor.internal.execution.Session;
import dev.jdbcgovernor.internal.execution.Transaction;
import dev.jdbcgovernor.internal.plan.Plan;
import dev.jdbcgovernor.internal.sql.Control;
import dev.jdbcgovernor.internal.sql.StatementFacts;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Counts the changed rows that an execution does not return: those of RETURNING, and of a string's
 * later statements. They are counted as the application reads its results, and what it leaves
 * unread is read when it lets go of them, unless that would fetch rows from the server.
 */
final class LateCounts {
  private final List<StatementFacts> parts;
  private final Transaction.RowCounter counter;
  private int part;

  private LateCounts(List<StatementFacts> parts, Transaction.RowCounter counter) {
    this.parts = parts;
    this.counter = counter;
  }

  /** Null if there is nothing to count. */
  static @Nullable LateCounts of(Plan plan, Session session, @Nullable Object result) {
    List<StatementFacts> parts = plan.facts().statements();
    boolean undoes =
        parts.stream()
            .anyMatch(
                p ->
                    p.control() instanceof Control.Rollback
                        || p.control() instanceof Control.RollbackTo);
    return plan.effects().changesRows() && !undoes && result != null
        ? new LateCounts(parts, session.statistics().rowCounter(plan))
        : null;
  }

  GovernedResultSet counting(
      GovernedStatement owner, ResultSet inner, @Nullable OpenCursor cursor) {
    return new CountedRows(owner, inner, cursor, part);
  }

  void movedOn(Statement statement, boolean toRows) throws SQLException {
    part++;
    if (!toRows) {
      count(part, statement.getUpdateCount());
    }
  }

  void readRestOf(@Nullable ResultSet rows) {
    if (rows instanceof CountedRows counted) {
      counted.readTheRest();
    }
  }

  void readTheRest(Statement statement, @Nullable ResultSet current) {
    readRestOf(current);
    try {
      while (part + 1 < parts.size() && statement.getFetchSize() == 0) {
        boolean toRows = statement.getMoreResults();
        movedOn(statement, toRows);
        if (toRows) {
          count(part, remaining(statement.getResultSet()));
        } else if (statement.getUpdateCount() < 0) {
          return;
        }
      }
    } catch (SQLException closed) {
      // The server's counters will tell.
    }
  }

  private void count(int index, long rows) {
    if (rows > 0 && index < parts.size()) {
      counter.add(parts.get(index), rows);
    }
  }

  private static long remaining(ResultSet rows) throws SQLException {
    long count = 0;
    while (rows.next()) {
      count++;
    }
    return count;
  }

  private final class CountedRows extends GovernedResultSet {
    private final GovernedStatement owner;
    private final int index;
    private long read;
    private boolean counted;

    CountedRows(GovernedStatement owner, ResultSet rows, @Nullable OpenCursor cursor, int index) {
      super(owner.connection, owner, rows, cursor);
      this.owner = owner;
      this.index = index;
    }

    @Override
    public boolean next() throws SQLException {
      boolean onRow = super.next();
      if (onRow) {
        read++;
      } else {
        report();
      }
      return onRow;
    }

    @Override
    public void close() throws SQLException {
      readTheRest();
      super.close();
    }

    void readTheRest() {
      try {
        read += !counted && owner.statement.getFetchSize() == 0 ? remaining(rows) : 0;
      } catch (SQLException closed) {
        // Those that were read still count.
      }
      report();
    }

    private void report() {
      if (!counted) {
        counted = true;
        count(index, read);
      }
    }
  }
}
