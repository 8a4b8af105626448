package dev.jdbcgovernor.internal.offload;

import dev.jdbcgovernor.internal.sql.SessionUse;
import java.sql.SQLException;
import java.sql.SQLNonTransientException;

/**
 * What statements that moved have left in a session there. The session here would answer a question
 * about it with an older value, or with zero, so the question is refused.
 */
final class OffloadSessionState {
  private boolean generatedValue;
  private boolean rowCount;

  boolean isAnything() {
    return generatedValue || rowCount;
  }

  void sent(StatementTraits work) {
    generatedValue |= work.inserts();
    rowCount = true;
  }

  void runsHereAfterAll() {
    rowCount = false;
  }

  /** Call it before each execution. */
  void check(StatementTraits work, boolean inMovedTransaction) throws SQLException {
    boolean draws = work.uses(SessionUse.DRAWS_VALUE);
    if (generatedValue && !draws && work.uses(SessionUse.READS_LAST_VALUE)) {
      throw refusal("insert", "the value that it generated. Use getGeneratedKeys or RETURNING");
    }
    if (rowCount && !inMovedTransaction && work.uses(SessionUse.READS_LAST_COUNT)) {
      throw refusal("statement", "its row count. Take that from its result");
    }
    generatedValue &= !draws && !work.inserts();
    rowCount = inMovedTransaction;
  }

  private static SQLException refusal(String last, String missingAndRemedy) {
    return new SQLNonTransientException(
        "The last %s ran on the serverless endpoint, so this session does not have %s, or use a transaction"
            .formatted(last, missingAndRemedy),
        "55000");
  }
}
