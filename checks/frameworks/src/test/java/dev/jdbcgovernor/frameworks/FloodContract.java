package dev.jdbcgovernor.frameworks;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.jdbcgovernor.GovernedDataSource;
import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.QueueSnapshot;
import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.testing.ReportFlood;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What must hold under each framework: 20 reports meet a pool of 4 and a limit of 2. */
abstract class FloodContract {
  private static final int REPORTS = 20;

  private ReportFlood flood;
  private HikariDataSource pool;
  private GovernedDataSource governed;

  /** What an application does inside one of the framework's transactions. */
  interface Shop {
    long sumOfOrdersAbove(int id);

    String nameOfCustomer(int id);
  }

  interface Work<T> {
    T in(Shop shop);
  }

  abstract void start(DataSource dataSource);

  abstract <T> T inTransaction(Work<T> work);

  @BeforeEach
  void wrap() throws SQLException {
    flood = new ReportFlood();
    pool = new HikariDataSource();
    pool.setJdbcUrl(flood.db().url());
    pool.setUsername(flood.db().user());
    pool.setPassword(flood.db().password());
    pool.setMaximumPoolSize(4);
    Rules rules =
        Rules.builder()
            .queue(
                "reports",
                queue ->
                    queue
                        .maxConcurrency(2)
                        .maxQueueSize(REPORTS - 2)
                        .queueTimeoutMs(-1)
                        .classifier("scans", scans -> scans.readTable("orders")))
            .build();
    governed = GovernedDataSource.builder(pool).rules(rules).build();
    start(governed);
  }

  @AfterEach
  void close() throws SQLException {
    if (flood != null) {
      governed.close();
      flood.close();
    }
  }

  @Test
  void reportsThatOpenTheirTransactionWaitWithoutAConnection() throws Exception {
    holdsAFloodOf(() -> inTransaction(shop -> shop.sumOfOrdersAbove(0)));
  }

  @Test
  void exportsOfSeveralStatementsWaitWithoutAConnectionInAScope() throws Exception {
    holdsAFloodOf(
        () -> {
          try (Governor.Scope unused = governed.enterQueue("reports")) {
            return inTransaction(
                shop -> {
                  assertThat(shop.nameOfCustomer(1)).isEqualTo("Ann");
                  return shop.sumOfOrdersAbove(1) + shop.sumOfOrdersAbove(2);
                });
          }
        });
  }

  private void holdsAFloodOf(Callable<Long> report) throws Exception {
    flood.start(REPORTS, report);
    await()
        .atMost(60, SECONDS)
        .until(() -> reports().waiting() == REPORTS - 2 && flood.atServer() == 2);

    await().until(() -> pool.getHikariPoolMXBean().getActiveConnections() == 2);
    assertThat(pool.getHikariPoolMXBean().getThreadsAwaitingConnection()).isZero();
    assertThat(this.<String>inTransaction(shop -> shop.nameOfCustomer(1))).isEqualTo("Ann");
    assertThat(sqlStateOf(catchThrowable(report::call))).isEqualTo("53400");

    assertThat(flood.finish()).hasSize(REPORTS).containsOnly(30L);
    assertThat(reports().running()).isZero();
    assertThat(pool.getHikariPoolMXBean().getActiveConnections()).isZero();
  }

  private QueueSnapshot reports() throws SQLException {
    return governed.governor().getQueues().stream()
        .filter(queue -> queue.name().equals("reports"))
        .findAny()
        .get();
  }

  private static String sqlStateOf(Throwable failure) {
    return failure instanceof SQLException sql ? sql.getSQLState() : sqlStateOf(failure.getCause());
  }
}
