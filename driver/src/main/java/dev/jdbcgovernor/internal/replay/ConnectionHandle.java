package dev.jdbcgovernor.internal.replay;

import dev.jdbcgovernor.internal.execution.Session;
import dev.jdbcgovernor.internal.util.SqlConsumer;
import dev.jdbcgovernor.internal.util.SqlFunction;
import dev.jdbcgovernor.internal.util.SqlSupplier;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** How a governed connection reaches the real one, which a wait may exchange for another. */
public interface ConnectionHandle {
  Session session();

  /** Where the application's calls on the connection go. */
  Connection target();

  /** The real connection, which the session keeps from now on. */
  Connection pinned() throws SQLException;

  /** As {@link #pinned}, but returns null where that would wait or fail. */
  @Nullable Connection pinnedIfPresent();

  /**
   * Whether the connection may yet be given back, so that what is made on it must be repeatable.
   */
  boolean isReturnable();

  /** Makes sure that the real connection is there, and that no other thread can give it back. */
  default void beforeCall() throws SQLException {}

  /** Makes something on the real connection without pinning that. */
  <T extends @Nullable Object> T make(SqlFunction<Connection, T> maker) throws SQLException;

  /**
   * Gives {@code first}, or after an exchange of the connection, its like on the new connection.
   */
  <T> SqlSupplier<T> follow(T first, SqlFunction<Connection, T> maker);

  /** Makes a statement whose calls are recorded. */
  <S extends Statement> RecordedStatement<S> record(SqlFunction<Connection, S> maker)
      throws SQLException;

  /**
   * Puts another connection in the place of the real one for good, and hands that one to the
   * caller. The application's close can no longer return it to its pool.
   *
   * @return null if the application has ended it first, or if it is given back
   */
  @Nullable Connection replace(Connection substitute);

  /** Frees all that the session holds, and then closes or aborts the real connection. */
  void end(SqlConsumer<Connection> how) throws SQLException;
}
