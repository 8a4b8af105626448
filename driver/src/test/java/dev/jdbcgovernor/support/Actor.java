package dev.jdbcgovernor.support;

import dev.jdbcgovernor.internal.admission.AdmissionQueue;
import dev.jdbcgovernor.internal.util.SqlConsumer;
import dev.jdbcgovernor.internal.util.SqlSupplier;
import dev.jdbcgovernor.testing.Poll;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;

/** One application thread with its connection. The governor tells threads apart, so tests must. */
public final class Actor {
  public interface Step<T> {
    T on(Connection connection) throws Exception;
  }

  private volatile Thread thread;
  private final ExecutorService executor =
      Executors.newSingleThreadExecutor(work -> thread = Pending.daemon(work));
  private final Connection connection;

  public Actor(SqlSupplier<Connection> source) throws SQLException {
    connection = new Pending<>(executor.submit(source::get)).get();
  }

  public Connection connection() {
    return connection;
  }

  public <T> Pending<T> start(Step<T> step) {
    return new Pending<>(executor.submit(() -> step.on(connection)));
  }

  public Pending<Long> start(String sql) {
    return start(own -> ShopSql.run(own, sql));
  }

  public <T> T call(Step<T> step) throws SQLException {
    return start(step).get();
  }

  public long run(String sql) throws SQLException {
    return start(sql).get();
  }

  /** Opens a transaction with these statements. */
  public Actor begin(String... statements) throws SQLException {
    perform(own -> own.setAutoCommit(false)).get();
    for (String sql : statements) {
      run(sql);
    }
    return this;
  }

  /** Runs the statement, and ends the transaction whatever comes of it. */
  public Pending<Long> finishWith(String sql) {
    return start(
        own -> {
          try {
            long result = ShopSql.run(own, sql);
            own.commit();
            return result;
          } catch (SQLException e) {
            own.rollback();
            throw e;
          }
        });
  }

  public void commit() throws SQLException {
    perform(Connection::commit).get();
  }

  /** Waits until its thread sleeps in a queue. */
  public void awaitParked() throws SQLException {
    Poll.until(
        "a parked waiter", () -> LockSupport.getBlocker(thread), AdmissionQueue.class::isInstance);
  }

  public void interrupt() {
    thread.interrupt();
  }

  /** Closes the connection once the present step is over. */
  public Pending<Boolean> leave() {
    Pending<Boolean> closed = perform(ShopSql::close);
    executor.shutdown();
    return closed;
  }

  private Pending<Boolean> perform(SqlConsumer<Connection> action) {
    return start(
        own -> {
          action.accept(own);
          return true;
        });
  }
}
