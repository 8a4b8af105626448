package dev.jdbcgovernor.internal.replay;

import dev.jdbcgovernor.internal.execution.Session;
import dev.jdbcgovernor.internal.util.SqlConsumer;
import dev.jdbcgovernor.internal.util.SqlFunction;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** How a governed connection reaches the real one. */
public interface ConnectionHandle {
  /** The real connection, or until it is borrowed, one that records calls. */
  Connection target();

  Session session() throws SQLException;

  /** False while {@link #target} only records. */
  default boolean isBorrowed() {
    return true;
  }

  /** The real connection, borrowed now if need be. */
  Connection connect() throws SQLException;

  /** Puts off making a statement; null if the real connection is already there. */
  <S extends Statement> @Nullable Deferred<S> defer(Class<S> type, SqlFunction<Connection, S> make)
      throws SQLException;

  /** Frees all that the session holds, and closes or aborts the real connection if there is one. */
  void end(SqlConsumer<Connection> how) throws SQLException;
}
