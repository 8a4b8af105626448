package dev.jdbcgovernor.internal.replay;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A savepoint or array made before there was a connection. Drivers accept only their own. */
public interface StandIn {
  Object real() throws SQLException;

  @SuppressWarnings("unchecked") // The real object has the JDBC type of its stand-in.
  static <T extends @Nullable Object> T real(T value) throws SQLException {
    return value instanceof StandIn standIn ? (T) standIn.real() : value;
  }
}
