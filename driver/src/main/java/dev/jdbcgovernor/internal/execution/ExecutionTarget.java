package dev.jdbcgovernor.internal.execution;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** What an {@link Execution} needs to know of the JDBC statement, or the COPY, that it runs. */
public interface ExecutionTarget {
  /** What kind of call it is. */
  enum Kind {
    /** Pools test and set up their connections with these. */
    PLAIN,
    PREPARED,
    /** Its connection can do nothing else until the last row is sent. */
    COPY
  }

  Kind kind();

  OffloadRoute offloadRoute();

  /** Zero for none. */
  int queryTimeoutSeconds();

  /** A hash of the values that are bound, if the rules look for big queries. */
  default int parametersHash() {
    return 0;
  }

  boolean isClosed() throws SQLException;

  /** Whether the database goes on working while the application reads this result. */
  boolean streams(@Nullable Object result);

  boolean isCursorClosed();

  /** The rows that one entry of a batch has changed, or with -1 the rows of the whole result. */
  long rowsChanged(@Nullable Object result, int entry);

  /**
   * Asks the driver to cancel it.
   *
   * @param firmly whether an ordinary cancel cannot work, as in a fetch or after an earlier cancel
   */
  void cancelInDriver(boolean firmly) throws SQLException;

  /** Aborts the connection on which it runs. */
  void abortInDriver() throws SQLException;
}
