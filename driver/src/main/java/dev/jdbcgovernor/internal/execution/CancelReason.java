package dev.jdbcgovernor.internal.execution;

import dev.jdbcgovernor.internal.admission.Refusal;
import dev.jdbcgovernor.internal.plan.Plan;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.Set;

/**
 * Why the governor has cancelled a statement.
 *
 * @param note for the query log
 */
record CancelReason(String message, String note, boolean isTimeout) {
  static final CancelReason BY_OPERATOR =
      new CancelReason(
          "The statement was cancelled by an operator", "cancelled by an operator", false);

  /** What PostgreSQL and H2, MariaDB, the standard and HSQLDB say. Connector/J may say nothing. */
  private static final Set<String> CANCELLATIONS =
      Set.of(Refusals.CANCELLED, "70100", "HY008", "40502", "null");

  static CancelReason timeout(Plan plan, long limitMs) {
    return new CancelReason(
        Refusal.describeQueue(plan.queueRules().name(), plan.classifier())
            + " cancelled the statement after its execution_timeout_ms of "
            + limitMs
            + " ms",
        "ran past execution_timeout_ms",
        true);
  }

  SQLException toSqlException() {
    return isTimeout
        ? new SQLTimeoutException(message, Refusals.CANCELLED)
        : new SQLException(message, Refusals.CANCELLED);
  }

  /** Names a timeout, which the driver takes for a user's request. Any other error stays itself. */
  SQLException explain(SQLException ofDriver) {
    if (!isTimeout
        || message.equals(ofDriver.getMessage())
        || !CANCELLATIONS.contains(String.valueOf(ofDriver.getSQLState()))) {
      return ofDriver;
    }
    return ofDriver instanceof BatchUpdateException batch
        ? new BatchUpdateException(
            message, Refusals.CANCELLED, batch.getErrorCode(), batch.getLargeUpdateCounts(), batch)
        : new SQLTimeoutException(message, Refusals.CANCELLED, ofDriver.getErrorCode(), ofDriver);
  }
}
