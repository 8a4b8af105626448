package dev.jdbcgovernor.internal.offload;

import dev.jdbcgovernor.internal.queue.Ticket;
import dev.jdbcgovernor.internal.serverless.ServerlessPool;
import dev.jdbcgovernor.internal.util.Log;
import java.lang.System.Logger.Level;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A connection to the second endpoint and its slot, kept while a statement or transaction needs
 * them.
 */
final class Seat {
  final Connection connection;
  private final ServerlessPool pool;
  private final Ticket ticket;
  private final AtomicInteger users = new AtomicInteger(1);
  private volatile boolean sessionChanged;

  Seat(ServerlessPool pool, Ticket ticket, Connection connection) {
    this.pool = pool;
    this.ticket = ticket;
    this.connection = connection;
  }

  Ticket ticket() {
    return ticket;
  }

  Seat share() {
    users.incrementAndGet();
    return this;
  }

  void sessionChanged() {
    sessionChanged = true;
  }

  void leave() {
    if (users.decrementAndGet() == 0) {
      try {
        if (sessionChanged) {
          pool.discard(connection);
        } else {
          connection.close();
        }
      } catch (SQLException e) {
        Log.write(Level.DEBUG, "Could not return a serverless connection: " + Log.codeOf(e));
      } finally {
        ticket.release();
      }
    }
  }
}
