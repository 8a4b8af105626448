package dev.jdbcgovernor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.arjuna.ats.internal.jta.transaction.arjunacore.TransactionSynchronizationRegistryImple;
import dev.jdbcgovernor.support.Pending;
import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.Poll;
import dev.jdbcgovernor.testing.TestDatabase;
import io.agroal.api.AgroalDataSource;
import io.agroal.api.configuration.supplier.AgroalDataSourceConfigurationSupplier;
import io.agroal.api.security.NamePrincipal;
import io.agroal.api.security.SimplePassword;
import io.agroal.narayana.NarayanaTransactionIntegration;
import jakarta.transaction.TransactionManager;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Inside a JTA transaction, a pool's connections refuse commit, rollback and auto-commit. */
class JtaPoolTest {
  private static final String PAUSED = "queues: {default_queue: {max_concurrency: 0}}";

  @BeforeAll
  static void keepNarayanaToItself(@TempDir Path store) {
    System.setProperty("ObjectStoreEnvironmentBean.objectStoreDir", store.toString());
    System.setProperty("com.arjuna.ats.arjuna.objectstore.objectStoreDir", store.toString());
    System.setProperty("CoordinatorEnvironmentBean.transactionStatusManagerEnable", "false");
    System.setProperty(
        "CoreEnvironmentBean.processImplementationClassName",
        "com.arjuna.ats.internal.arjuna.utils.UuidProcessId");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aStatementWaitsWithItsConnectionAndStaysInItsTransaction(boolean commit) throws Exception {
    TransactionManager transactions = com.arjuna.ats.jta.TransactionManager.transactionManager();
    try (TestDatabase db = Engine.POSTGRESQL.create();
        GovernedDataSource governed =
            GovernedDataSource.builder(pool(db, transactions))
                .rules(WayIn.writeRules(PAUSED))
                .build()) {
      db.execute("CREATE TABLE t (a int)");
      Pending<Boolean> request =
          Pending.onNewThread(
              () -> {
                transactions.begin();
                boolean autoCommit;
                try (Connection connection = governed.getConnection()) {
                  autoCommit = connection.getAutoCommit();
                  Sql.run(connection, "INSERT INTO t VALUES (1)");
                }
                if (commit) {
                  transactions.commit();
                } else {
                  transactions.rollback();
                }
                return autoCommit;
              });
      Poll.until("a waiter", governed.governor()::getActivity, all -> all.size() == 1);

      governed
          .governor()
          .setQueueProperty("init_warehouse", "default_queue", "max_concurrency", "1");

      assertThat(request.get()).isFalse();
      try (Connection bare = db.connect()) {
        assertThat(Sql.column(bare, "TABLE t")).hasSize(commit ? 1 : 0);
      }
    }
  }

  /**
   * A framework may close the connection after each statement, and borrow it again for the next.
   */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aLoadIsAnalyzedAfterTheManagerHasCommittedIt(boolean joinFollows) throws Exception {
    TransactionManager transactions = com.arjuna.ats.jta.TransactionManager.transactionManager();
    String rules =
        "statistics: {analyze_wait_ms: 20000, analyze_bulk_rows: 200, analyze_scale_factor: 1}";
    try (TestDatabase db = Engine.POSTGRESQL.create();
        Connection bare = db.connect();
        GovernedDataSource governed =
            GovernedDataSource.builder(pool(db, transactions))
                .rules(WayIn.writeRules(rules))
                .build()) {
      db.execute(
          "CREATE TABLE t WITH (autovacuum_enabled = false) AS SELECT generate_series(1, 1000) a",
          "SELECT pg_stat_force_next_flush()",
          "ANALYZE t");
      transactions.begin();
      for (int i = 0; i < 10; i++) {
        run(governed, "INSERT INTO t SELECT generate_series(1, 30)");
      }
      run(governed, "EXPLAIN TABLE t");
      assertThat(governed.governor().getAnalyzeRuns()).isEmpty();
      transactions.commit();

      if (joinFollows) {
        run(governed, "SELECT count(*) FROM t x JOIN t y USING (a)");
      }

      String rows = "SELECT reltuples FROM pg_class WHERE relname = 't'";
      Poll.until("a run", governed.governor()::getAnalyzeRuns, runs -> !runs.isEmpty());
      assertThat(Sql.column(bare, rows)).containsExactly("1300");
    }
  }

  /** A JTA pool has no gate, so only its size keeps waiters from taking every connection. */
  @Test
  void waitersMayTieUpFourFifthsOfThePoolAsItIsNow() throws Exception {
    TransactionManager transactions = com.arjuna.ats.jta.TransactionManager.transactionManager();
    String rules =
        "queues: {reports: {max_concurrency: 0, queue_timeout_ms: -1, classifiers: {c: {read_table: t}}}}";
    try (TestDatabase db = Engine.POSTGRESQL.create();
        AgroalDataSource agroal = pool(db, transactions);
        GovernedDataSource governed =
            GovernedDataSource.builder(agroal).rules(WayIn.writeRules(rules)).build()) {
      db.execute("CREATE TABLE t (a int)");
      agroal.getConfiguration().connectionPoolConfiguration().setMaxSize(5);
      List<Pending<Boolean>> waiters = new ArrayList<>();
      while (waiters.size() < 4) {
        waiters.add(
            Pending.onNewThread(
                () -> {
                  run(governed, "TABLE t");
                  return true;
                }));
        Poll.until(
            "a waiter", governed.governor()::getActivity, all -> all.size() == waiters.size());
      }

      assertThatThrownBy(() -> run(governed, "TABLE t"))
          .isInstanceOfSatisfying(
              SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("53400"));
      run(governed, "SELECT 1");

      governed.governor().setQueueProperty("init_warehouse", "reports", "max_concurrency", "4");
      for (Pending<Boolean> waiter : waiters) {
        assertThat(waiter.get()).isTrue();
      }
    }
  }

  private static void run(DataSource dataSource, String sql) throws SQLException {
    try (Connection connection = dataSource.getConnection()) {
      Sql.run(connection, sql);
    }
  }

  private static AgroalDataSource pool(TestDatabase db, TransactionManager transactions)
      throws SQLException {
    AgroalDataSourceConfigurationSupplier settings = new AgroalDataSourceConfigurationSupplier();
    settings
        .connectionPoolConfiguration()
        .maxSize(2)
        .transactionIntegration(
            new NarayanaTransactionIntegration(
                transactions, new TransactionSynchronizationRegistryImple()))
        .connectionFactoryConfiguration()
        .jdbcUrl(db.url())
        .principal(new NamePrincipal(db.user()))
        .credential(new SimplePassword(db.password()));
    return AgroalDataSource.from(settings);
  }
}
