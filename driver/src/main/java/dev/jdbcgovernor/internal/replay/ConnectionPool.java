package dev.jdbcgovernor.internal.replay;

import dev.jdbcgovernor.internal.admission.PoolUsage;
import dev.jdbcgovernor.internal.execution.Session;
import java.sql.Connection;
import java.sql.SQLException;

/** A pool whose connections are interchangeable, as a {@link ReturnableConnection} sees it. */
public interface ConnectionPool {
  PoolUsage usage();

  /** Borrows a connection, and attaches the session to it. */
  Connection borrow(Session session) throws SQLException;

  /** A view of a borrowed connection through which the session learns of each setting. */
  Connection tracked(Connection borrowed, Session session);

  /**
   * Called when a session has ended and its connection is back. It may delay the caller briefly.
   */
  void afterClose(Session session);
}
