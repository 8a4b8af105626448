package dev.jdbcgovernor.analyzing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.GovernedDataSource;
import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.Poll;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.Semaphore;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Work of ours that cannot finish holds up one query, and not each of those that follow. */
@Timeout(120)
class PendingWorkTest extends AnalyzeFixture {
  /** If each of them waited its second, the test would never end in time. */
  private static final int QUERIES = 1000;

  @Test
  void aSlowAnalyze() throws Exception {
    createGated(Engine.POSTGRESQL);
    open(WayIn.PREFIX, db, "statistics: {}");
    try (Connection gate = db.connect()) {
      Sql.run(gate, "SELECT pg_advisory_lock(1)");
      queryOften();
    }

    awaitDone("t() never_analyzed done");
  }

  @Test
  void anUnknownPoolWhoseOnlyConnectionTheApplicationHolds() throws Exception {
    create(Engine.POSTGRESQL, table("t"));
    GovernedDataSource wrapped = keep(GovernedDataSource.builder(poolOfOne()).build());
    try (Connection only = wrapped.getConnection()) {
      connection = only;
      run(load("t", 1000));
      queryOften();
    }

    Poll.until("a run", wrapped.governor()::getAnalyzeRuns, runs -> !runs.isEmpty());
    connection = keep(wrapped.getConnection());
    awaitLog("t() never_analyzed done");
  }

  private void queryOften() throws SQLException {
    for (int i = 0; i < QUERIES; i++) {
      assertThat(Sql.column(connection, join("t"))).containsExactly("1000");
    }
  }

  /** It tells nothing of how it connects, so our own connections must come from it as well. */
  private DataSource poolOfOne() {
    Semaphore free = new Semaphore(1, true);
    return proxy(
        DataSource.class,
        (pool, method, args) -> {
          if (method.getName().equals("getConnection")) {
            free.acquire();
            return releasingOnClose(db.connect(), free);
          }
          return method.getName().equals("isWrapperFor") ? false : invoke(method, free, args);
        });
  }

  private static Connection releasingOnClose(Connection real, Semaphore free) {
    return proxy(
        Connection.class,
        (loan, method, args) -> {
          if (method.getName().equals("close") && !real.isClosed()) {
            free.release();
          }
          return invoke(method, real, args);
        });
  }

  private static Object invoke(Method method, Object target, Object[] args) throws Throwable {
    try {
      return method.invoke(target, args);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(
        Proxy.newProxyInstance(
            PendingWorkTest.class.getClassLoader(), new Class<?>[] {type}, handler));
  }
}
