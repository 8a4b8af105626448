package dev.jdbcgovernor.benchmarks;

import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.concurrent.atomic.AtomicInteger;

/** Counts the two failures that overload may cause. */
public final class Failures {
  private final AtomicInteger refusals = new AtomicInteger();
  private final AtomicInteger poolTimeouts = new AtomicInteger();

  /** Rethrows any other, since it would make the figures meaningless. */
  public void count(SQLException failure) throws SQLException {
    if ("53400".equals(failure.getSQLState()) || "HYT00".equals(failure.getSQLState())) {
      refusals.incrementAndGet();
    } else if (failure instanceof SQLTransientConnectionException
        && String.valueOf(failure.getMessage()).contains("request timed out")) {
      poolTimeouts.incrementAndGet();
    } else {
      throw failure;
    }
  }

  public int refusals() {
    return refusals.get();
  }

  public int poolTimeouts() {
    return poolTimeouts.get();
  }
}
