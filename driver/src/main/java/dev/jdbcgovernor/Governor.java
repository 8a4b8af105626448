package dev.jdbcgovernor;

import dev.jdbcgovernor.internal.jdbc.GovernedConnection;
import dev.jdbcgovernor.rules.Rules;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * The live state of the queues that a connection or pool uses, and the commands that change them.
 * Lists are immutable snapshots.
 *
 * <pre>{@code
 * Governor governor = Governor.of(connection);
 * governor.setQueueProperty("init_warehouse", "reports", "max_concurrency", "1");
 * }</pre>
 */
public interface Governor extends GovernorMXBean {

  /**
   * Finds a connection's governor.
   *
   * @param connection a governed connection, or a pool's wrapper around one
   * @return its governor
   * @throws SQLException if the connection is not governed
   */
  static Governor of(Connection connection) throws SQLException {
    if (!connection.isWrapperFor(GovernedConnection.class)) {
      throw new SQLException("The connection is not governed");
    }
    return connection.unwrap(GovernedConnection.class).governor();
  }

  /**
   * Returns the rules in force.
   *
   * @return an immutable value
   */
  Rules rules();

  /**
   * Tells a listener of events from now on, while any connection or pool uses these rules.
   *
   * @param listener called on a thread of the governor's
   */
  void addListener(GovernorListener listener);

  /**
   * Stops telling a listener.
   *
   * @param listener one that was added
   */
  void removeListener(GovernorListener listener);
}
