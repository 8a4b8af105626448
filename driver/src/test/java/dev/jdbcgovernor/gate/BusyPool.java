package dev.jdbcgovernor.gate;

import dev.jdbcgovernor.CallerSnapshot;
import dev.jdbcgovernor.GovernedDataSource;
import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.support.Pending;
import dev.jdbcgovernor.support.ShopSql;
import dev.jdbcgovernor.testing.Poll;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** A wrapped pool on which lookups keep coming, and threads that hold connections until told. */
final class BusyPool implements AutoCloseable {
  static final String LOOKUP = "SELECT count(*) FROM customers";
  static final String REPORT = "SELECT count(*) FROM orders WHERE id > 7";

  final GovernedDataSource source;
  final Governor governor;
  private final CountDownLatch done = new CountDownLatch(1);
  private final List<Pending<?>> threads = new ArrayList<>();
  private volatile boolean closing;

  BusyPool(GovernedDataSource source) throws SQLException {
    this.source = source;
    this.governor = source.governor();
  }

  /** Runs lookups until it is closed, and returns once the gate knows them to be quick. */
  void startLookups(String caller) throws SQLException {
    threads.add(
        Pending.onNewThread(
            () -> {
              while (!closing) {
                run(caller, LOOKUP);
                LockSupport.parkNanos(1_000_000);
              }
              return true;
            }));
    Poll.until(
        "quick lookups",
        () -> caller(caller),
        all -> all != null && all.borrows() > 20 && !all.heavy());
  }

  long run(String caller, String sql) throws SQLException {
    try (Governor.Scope tag = tag(caller);
        Connection connection = source.getConnection()) {
      return ShopSql.run(connection, sql);
    }
  }

  /** Starts threads that each stay idle in a transaction until {@link #letGo}. */
  List<Pending<Boolean>> hold(String caller, int count) {
    return Stream.generate(() -> start(() -> holdOnThisThread(caller))).limit(count).toList();
  }

  boolean holdOnThisThread(String caller) throws Exception {
    try (Governor.Scope tag = tag(caller);
        Connection connection = source.getConnection();
        PreparedStatement report = connection.prepareStatement(REPORT)) {
      connection.setAutoCommit(false);
      report.execute();
      done.await();
      connection.commit();
      return true;
    }
  }

  /** A name that starts with a slash is a route, and any other is a job. */
  private static Governor.Scope tag(String caller) {
    return Governor.tag(caller.startsWith("/") ? "route" : "job", caller);
  }

  <T> Pending<T> start(Callable<T> work) {
    return Pending.onNewThread(work);
  }

  void letGo() {
    done.countDown();
  }

  CallerSnapshot caller(String name) {
    return governor.getCallers().stream()
        .filter(row -> row.caller().equals(name))
        .findAny()
        .orElse(null);
  }

  void await(String caller, int holding, int waiting) throws SQLException {
    Poll.until(
        holding + " holding and " + waiting + " waiting",
        () -> caller(caller),
        row -> row != null && row.holding() == holding && row.waiting() == waiting);
  }

  @Override
  public void close() throws SQLException {
    closing = true;
    letGo();
    try (source) {
      for (Pending<?> thread : threads) {
        thread.get();
      }
      Poll.until("no borrow", governor::getConnections, List::isEmpty);
    }
  }
}
