package dev.jdbcgovernor.internal.replay;

import dev.jdbcgovernor.internal.execution.Session;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A pool, as a connection that has not borrowed from it yet sees it. */
public interface Lender {
  Session newSession() throws SQLException;

  /** Borrows a connection, and attaches the session to it. */
  Connection lend(Session session) throws SQLException;

  /** A borrowed connection through which the session learns of each setting. */
  Connection governed(Connection borrowed, Session session);

  /** Detaches the session from a connection that is about to go back. */
  void takeBack(Session session);

  /** Called once the session's connection is back in the pool. May hold the caller up briefly. */
  void returned(Session session);

  /** What any of the pool's connections answers to a getter; cached. */
  @Nullable Object answer(Method getter, @Nullable Object[] arguments) throws SQLException;

  /** Whether the pool's connections may differ in their schema, catalog or application name. */
  boolean hasDiverged();

  /** Calls that the pool's driver has accepted, so that putting them off hides no error. */
  Set<Object> acceptedCalls();
}
