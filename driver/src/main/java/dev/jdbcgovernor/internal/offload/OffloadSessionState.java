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

  boolean isEmpty() {
    return !generatedValue && !rowCount;
  }

  void sent(StatementTraits traits) {
    generatedValue |= traits.inserts();
    rowCount = true;
  }

  void runsLocallyAfterAll() {
    rowCount = false;
  }

  /** Call it before each execution. */
  void check(StatementTraits traits, boolean inOffloadedTransaction) throws SQLException {
    boolean draws = traits.uses(SessionUse.DRAWS_VALUE);
    if (generatedValue && !draws && traits.uses(SessionUse.READS_LAST_VALUE)) {
      throw refusal("insert", "the value that it generated. Use getGeneratedKeys or RETURNING");
    }
    if (rowCount && !inOffloadedTransaction && traits.uses(SessionUse.READS_LAST_COUNT)) {
      throw refusal("statement", "its row count. Take that from its result");
    }
    generatedValue &= !draws && !traits.inserts();
    rowCount = inOffloadedTransaction;
  }

  private static SQLException refusal(String last, String missingAndRemedy) {
    return new SQLNonTransientException(
        "The last %s ran on the serverless endpoint, so this session does not have %s, or use a transaction"
            .formatted(last, missingAndRemedy),
        "55000");
  }
}
