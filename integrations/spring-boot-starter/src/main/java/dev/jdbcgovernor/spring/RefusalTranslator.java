package dev.jdbcgovernor.spring;

import java.sql.SQLException;
import java.sql.SQLInvalidAuthorizationSpecException;
import java.sql.SQLTransientConnectionException;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.PermissionDeniedDataAccessException;
import org.springframework.dao.TransientDataAccessResourceException;
import org.springframework.dao.support.PersistenceExceptionTranslator;

/**
 * Gives a repository's callers the same exceptions for a full queue and a blocked digest that
 * JdbcTemplate's callers get. Spring's translation of Hibernate's exception would call both a lost
 * connection.
 */
final class RefusalTranslator implements PersistenceExceptionTranslator, Ordered {
  private static final String QUEUE_FULL = "53400";
  private static final String BLOCKED = "42501";

  /** Null for any other failure. */
  static @Nullable DataAccessException translate(SQLException failure) {
    String message = String.valueOf(failure.getMessage());
    if (failure instanceof SQLTransientConnectionException
        && QUEUE_FULL.equals(failure.getSQLState())) {
      return new TransientDataAccessResourceException(message, failure);
    }
    return failure instanceof SQLInvalidAuthorizationSpecException
            && BLOCKED.equals(failure.getSQLState())
        ? new PermissionDeniedDataAccessException(message, failure)
        : null;
  }

  @Override
  public @Nullable DataAccessException translateExceptionIfPossible(RuntimeException failure) {
    return !(failure instanceof DataAccessException)
            && failure.getCause() instanceof SQLException cause
        ? translate(cause)
        : null;
  }

  @Override
  public int getOrder() {
    return 0;
  }
}
