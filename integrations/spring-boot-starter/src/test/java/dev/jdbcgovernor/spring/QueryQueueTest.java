package dev.jdbcgovernor.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;
import org.springframework.dao.QueryTimeoutException;
import org.springframework.dao.TransientDataAccessResourceException;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;

class QueryQueueTest {
  static class Exports {
    @QueryQueue("Reports")
    @Transactional
    public int run(IntSupplier work) {
      return work.getAsInt();
    }
  }

  @QueryQueue(value = "reports", warehouse = "etl")
  static class Loads {
    public int run(IntSupplier work) {
      return work.getAsInt();
    }
  }

  private static App.Builder withReports(String properties) {
    return new App.Builder().with(Exports.class).yaml("governor.queues.reports: " + properties);
  }

  @Test
  void theSlotIsHeldFromBeforeTheTransactionUntilAfterIt() {
    try (App app = withReports("{max_concurrency: 1}").start()) {
      AtomicInteger held = new AtomicInteger();
      app.bean(AbstractPlatformTransactionManager.class)
          .addListener(
              new TransactionExecutionListener() {
                @Override
                public void beforeBegin(TransactionExecution transaction) {
                  held.addAndGet(app.queue("reports").running());
                }

                @Override
                public void afterCommit(TransactionExecution transaction, Throwable failure) {
                  held.addAndGet(app.queue("reports").running());
                }
              });

      assertThat(app.bean(Exports.class).run(() -> app.queue("reports").running())).isEqualTo(1);
      assertThat(held).hasValue(2);
      assertThat(app.queue("reports").running()).isZero();
    }
  }

  @Test
  void aNestedCallDoesNotWaitForItselfAndAFailureFreesTheSlot() {
    try (App app = withReports("{max_concurrency: 1, max_queue_size: 0}").start()) {
      Exports exports = app.bean(Exports.class);
      IntSupplier failing =
          () -> {
            throw new ArithmeticException();
          };

      assertThatThrownBy(() -> exports.run(() -> exports.run(failing)))
          .isInstanceOf(ArithmeticException.class);
      assertThat(app.queue("reports").running()).isZero();
    }
  }

  @Test
  void refusalsAreTransient() throws SQLException {
    try (App app = withReports("{max_concurrency: 0, queue_timeout_ms: 1}").start()) {
      Exports exports = app.bean(Exports.class);
      assertThatThrownBy(() -> exports.run(() -> 1)).isInstanceOf(QueryTimeoutException.class);

      app.governor().setQueueProperty("init_warehouse", "reports", "max_queue_size", "0");
      assertThatThrownBy(() -> exports.run(() -> 1))
          .isInstanceOf(TransientDataAccessResourceException.class)
          .hasMessageContaining("Exports.run");
    }
  }

  @Test
  void withoutTheGovernorOrTheQueueTheMethodRuns() throws SQLException {
    try (App app = withReports("{max_concurrency: 0}").set("governor.mode", "off").start()) {
      assertThat(app.bean(Exports.class).run(() -> 1)).isEqualTo(1);
    }
    try (App app = new App.Builder().with(Exports.class).start()) {
      assertThat(app.bean(Exports.class).run(() -> 1)).isEqualTo(1);
    }
    try (App app = withReports("{max_concurrency: 0}").start()) {
      app.governor().execute("CALL hg_drop_query_queue('init_warehouse', 'reports')");
      assertThat(app.bean(Exports.class).run(() -> 1)).isEqualTo(1);
    }
  }

  @Test
  void aMistypedNameStopsTheStart() {
    App.Builder app =
        new App.Builder()
            .with(Exports.class)
            .set("logging.level.root", "off")
            .yaml("governor.queues.report.max_concurrency: 1");

    assertThatThrownBy(app::start)
        .hasMessageContaining("@QueryQueue(\"Reports\") on Exports.run: no pool has that queue");
  }

  static class TwoPools {
    @Bean
    DataSource shop() {
      return new HikariDataSource();
    }

    @Bean
    DataSource batch() {
      return new HikariDataSource();
    }
  }

  @Test
  void ofTwoWarehousesWithThatQueueOneMustBeNamed() {
    String rules =
        """
        governor:
          queues.reports: {max_concurrency: 1}
          warehouses.etl.queues.reports: {max_concurrency: 0, max_queue_size: 0}
          datasources.batch.warehouse: etl
        """;
    try (App app = new App.Builder().with(TwoPools.class, Loads.class).yaml(rules).start()) {
      assertThatThrownBy(() -> app.bean(Loads.class).run(() -> 1))
          .isInstanceOf(TransientDataAccessResourceException.class);
      assertThat(app.bean(Loads.class).toString()).contains("Loads");
    }
    App.Builder unnamed = new App.Builder().with(TwoPools.class, Exports.class).yaml(rules);

    assertThatThrownBy(unnamed.set("logging.level.root", "off")::start)
        .hasMessageContaining("name one in \"warehouse\"");
  }
}
