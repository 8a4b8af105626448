package dev.jdbcgovernor.spring;

import java.sql.SQLTransientConnectionException;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.TransientDataAccessResourceException;
import org.springframework.dao.support.PersistenceExceptionTranslator;

/**
 * Makes a full queue as transient for a repository's callers as it is for JdbcTemplate's. Spring's
 * translation of Hibernate's exception would call it a lost connection.
 */
final class RefusalTranslator implements PersistenceExceptionTranslator, Ordered {
  private static final String QUEUE_FULL = "53400";

  @Override
  public @Nullable DataAccessException translateExceptionIfPossible(RuntimeException failure) {
    return !(failure instanceof DataAccessException)
            && failure.getCause() instanceof SQLTransientConnectionException refusal
            && QUEUE_FULL.equals(refusal.getSQLState())
        ? new TransientDataAccessResourceException(String.valueOf(refusal.getMessage()), refusal)
        : null;
  }

  @Override
  public int getOrder() {
    return 0;
  }
}
