package dev.jdbcgovernor.internal.analyze;

import dev.jdbcgovernor.internal.database.OwnConnections;
import dev.jdbcgovernor.internal.database.OwnConnections.Lane;
import dev.jdbcgovernor.internal.sql.QualifiedName;
import dev.jdbcgovernor.internal.util.Log;
import dev.jdbcgovernor.internal.util.SqlSupplier;
import dev.jdbcgovernor.internal.vendor.Analyzer;
import dev.jdbcgovernor.internal.vendor.Analyzer.Activity;
import dev.jdbcgovernor.internal.vendor.Vendor;
import java.lang.System.Logger.Level;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Watches a statement of ours on one table from a second connection, ten times a second.
 *
 * <p>The statement is cancelled as soon as a session waits for its lock. It is also cancelled after
 * a second in which we could not see it running, because someone may be waiting unseen; autovacuum
 * gives way after the same time. If that does not end it, its connection is silent, and is aborted.
 * So a run that is seen to work may take as long as it needs.
 */
final class RunWatch implements Analyzer.Watch {
  private static final Duration INTERVAL = Duration.ofMillis(100);

  // These count checks and not time, so that a pause of the whole JVM ends no run.
  private static final int CANCEL_AFTER = 10;
  private static final int ABORT_AFTER = 60;

  private static final Duration LONGEST_RUN = Duration.ofHours(1);

  private final Vendor vendor;
  private final Analyzer analyzer;
  private final OwnConnections connections;
  private final Connection connection;
  private final QualifiedName table;
  private volatile boolean gaveWay;
  private volatile long lastSeenAt = System.nanoTime();

  RunWatch(
      Vendor vendor,
      Analyzer analyzer,
      OwnConnections connections,
      Connection connection,
      QualifiedName table) {
    this.vendor = vendor;
    this.analyzer = analyzer;
    this.connections = connections;
    this.connection = connection;
    this.table = table;
  }

  /** Whether it has cancelled a statement for a session that was waiting. */
  boolean gaveWay() {
    return gaveWay;
  }

  /** How long the connection was silent before it was lost, or 0 if it still works. */
  long silence() {
    try {
      return connection.isClosed() ? System.nanoTime() - lastSeenAt : 0;
    } catch (SQLException cannotTell) {
      return 0;
    }
  }

  @Override
  public <T> T execute(Statement statement, SqlSupplier<Long> sessionId, SqlSupplier<T> execution)
      throws SQLException {
    Checks checks = new Checks(statement, sessionId.get());
    connections.schedule(Lane.WATCH, checks::next, INTERVAL);
    try {
      T result =
          OwnConnections.withReadTimeout(
              connection, LONGEST_RUN, () -> connections.executeLong(statement, execution));
      // MariaDB may report no error for an ANALYZE that it has cut short.
      if (checks.cancelled) {
        throw new SQLException("The statement was cancelled", "57014");
      }
      return result;
    } finally {
      checks.ended = true;
    }
  }

  /** The checks on one statement. */
  private final class Checks {
    private final Statement statement;
    private final long sessionId;
    private final AtomicInteger unconfirmed = new AtomicInteger();
    private CompletableFuture<?> lastCheck = CompletableFuture.completedFuture(null);
    volatile boolean cancelled;
    volatile boolean ended;

    Checks(Statement statement, long sessionId) {
      this.statement = statement;
      this.sessionId = sessionId;
    }

    /** It has a thread of its own, because the check itself may hang. */
    void next() {
      if (ended) {
        return;
      }
      int misses = unconfirmed.getAndIncrement();
      if (misses >= ABORT_AFTER) {
        abort();
        return;
      }
      if (misses == CANCEL_AFTER) {
        Log.sometimes(
            Level.WARNING,
            RunWatch.class,
            () ->
                "The governor cancels its ANALYZE of "
                    + table
                    + ", because it cannot see it running. Its connection may be silent, or it may"
                    + " lack the second connection from which it watches a long run.");
        cancel();
      }
      if (lastCheck.isDone()) {
        lastCheck =
            connections
                .submit(Lane.LOOKUPS, other -> analyzer.activity(other, sessionId, table))
                .thenAccept(this::saw);
      }
      connections.schedule(Lane.WATCH, this::next, INTERVAL);
    }

    private void saw(Activity activity) {
      if (activity != Activity.NOT_RUNNING) {
        unconfirmed.set(0);
        lastSeenAt = System.nanoTime();
      }
      if (activity == Activity.BLOCKING && !ended) {
        gaveWay = true;
        connections.schedule(Lane.WATCH, this::cancel, Duration.ZERO);
      }
    }

    private void cancel() {
      if (!ended) {
        cancelled = true;
        OwnConnections.cancel(statement);
      }
    }

    private void abort() {
      try {
        vendor.abort(connection);
      } catch (SQLException e) {
        Log.write(Level.DEBUG, "Could not abort a silent ANALYZE: " + Log.codeOf(e));
      }
    }
  }
}
