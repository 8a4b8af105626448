package dev.jdbcgovernor;

import dev.jdbcgovernor.internal.execution.Refusals;
import dev.jdbcgovernor.internal.jdbc.GovernedConnection;
import dev.jdbcgovernor.internal.plan.ThreadTags;
import dev.jdbcgovernor.rules.Rules;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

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

  /** A stretch of one thread's work. Closing it again does nothing. */
  interface Scope extends AutoCloseable {
    @Override
    void close();
  }

  /**
   * Tags the calling thread's statements, for the condition {@code tag} and for {@code fair_by}. It
   * outranks an outer scope and a comment with the same key. Other threads do not inherit it.
   *
   * <pre>{@code
   * try (var scope = Governor.tag("tenant", tenantId)) {
   *   report.run();
   * }
   * }</pre>
   *
   * @param key such as {@code tenant}; letter case does not matter
   * @param value its text counts, up to 256 characters; null adds no tag
   * @return what ends the tag
   */
  static Scope tag(String key, @Nullable Object value) {
    return ThreadTags.open(key, value);
  }

  /**
   * Tells whether the governor had no room for some work, so that a client may try again later.
   *
   * @param failure an exception; its causes count too
   * @return true for a full queue, a timeout in a queue or at the pool gate, and a refusal that
   *     protects the pool or the {@link RequestThreads}
   */
  static boolean isRefusal(Throwable failure) {
    return Refusals.isRetryable(failure);
  }

  /**
   * Waits for one slot of a queue, and holds it for the calling thread, which needs no connection
   * to do so. The thread's statements of that queue then run on this slot, without waiting. Those
   * of other queues keep to their own limits.
   *
   * @param warehouse one that a connection or pool of this JVM uses
   * @param queue the queue's name
   * @return what frees the slot
   * @throws SQLException as a statement is refused, or with SQLState 42704 for an unknown name
   */
  Scope enterQueue(String warehouse, String queue) throws SQLException;

  /**
   * Returns the rules in force.
   *
   * @return an immutable value
   */
  Rules rules();

  /**
   * Returns what the pools and queues did in the last hour.
   *
   * @return intervals that follow each other, oldest first
   */
  List<LoadSnapshot> timeline();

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
