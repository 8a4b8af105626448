package dev.jdbcgovernor.internal.execution;

import dev.jdbcgovernor.internal.util.SqlSupplier;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * A result on which the database goes on working while the application reads it. Its execution
 * keeps its slot until the cursor ends, and counts as idle between the calls.
 */
public final class OpenCursor {
  private final Execution execution;
  private final PhysicalConnection physical;
  private volatile boolean inCall;

  /** In a string of statements, the results that are yet to be reached, up to its last query. */
  private int resultsLeft;

  OpenCursor(Execution execution, PhysicalConnection physical, int resultsLeft) {
    this.execution = execution;
    this.physical = physical;
    this.resultsLeft = resultsLeft;
    physical.cursorOpened();
  }

  /** Makes a driver call that may keep the database busy. A failure ends the execution. */
  public <T extends @Nullable Object> T work(SqlSupplier<T> call) throws SQLException {
    inCall = true;
    try {
      execution.beforeFetch();
      execution.markWorking();
      return call.get();
    } catch (SQLException e) {
      execution.end(e);
      throw execution.explain(e);
    } catch (RuntimeException | Error e) {
      execution.end(e);
      throw e;
    } finally {
      inCall = false;
      execution.markIdle();
    }
  }

  /** As {@link #work}, for a move to another row. A cancelled cursor fails, and keeps failing. */
  public boolean fetch(SqlSupplier<Boolean> move) throws SQLException {
    return work(
        () -> {
          requireNotCancelled();
          boolean onRow = move.get();
          // A cancel that came too late for the fetch has left it to this call to free the slot.
          requireNotCancelled();
          return onRow;
        });
  }

  /** Moves on to the statement's next result, which inherits the slot if it streams as well. */
  public boolean nextResult(SqlSupplier<Boolean> move) throws SQLException {
    boolean hasRows = work(move);
    if (!execution.target().streams(--resultsLeft > 0 || hasRows)) {
      execution.end(null);
    }
    return hasRows;
  }

  /** The present rows have been read to their end, or closed. */
  public void rowsEnded() {
    if (resultsLeft <= 0) {
      execution.end(null);
    }
  }

  public void requireNotCancelled() throws SQLException {
    CancelReason reason = execution.cancelReason();
    if (reason != null) {
      throw reason.toSqlException();
    }
  }

  void transactionEnded() {
    if (physical.vendor().streamsEndWithTransaction() || execution.target().isCursorClosed()) {
      execution.end(null);
    }
  }

  boolean isIdle() {
    return !inCall;
  }

  /** Its execution calls this once. */
  void ended() {
    physical.cursorEnded();
  }
}
