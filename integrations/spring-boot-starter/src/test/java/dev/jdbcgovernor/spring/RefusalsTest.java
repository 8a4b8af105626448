package dev.jdbcgovernor.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jdbcgovernor.DigestSnapshot;
import dev.jdbcgovernor.spring.shop.Shop;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.TestDatabase;
import java.sql.SQLException;
import java.util.List;
import org.hibernate.JDBCException;
import org.junit.jupiter.api.Test;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.PermissionDeniedDataAccessException;
import org.springframework.dao.RecoverableDataAccessException;
import org.springframework.dao.TransientDataAccessResourceException;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.vendor.HibernateJpaDialect;

/** A refusal is the same exception from JdbcTemplate, a repository, and the flush at commit. */
class RefusalsTest {
  @Test
  void ofABlockedDigestAndOfAFullQueue() throws SQLException {
    try (TestDatabase db = Engine.POSTGRESQL.create()) {
      db.execute(
          "CREATE TABLE customers AS SELECT 1 AS id, 'Ann'::varchar AS name",
          "CREATE TABLE orders AS SELECT 1 AS id, 10 AS total");
      try (App app =
          App.on(db)
              .withJpa()
              .with(Shop.class)
              .yaml("governor.queues.reports.classifiers.all: {read_table: orders}")
              .yaml("governor.queues.reports.classifiers.writes: {write_table: customers}")
              .start()) {
        Shop shop = app.bean(Shop.class);
        List<Runnable> calls = List.of(shop::reportByJdbc, shop::reportByJpa, shop::rename);
        calls.forEach(Runnable::run);

        app.governor().setQueueProperty("init_warehouse", "reports", "max_concurrency", "0");
        app.governor().setQueueProperty("init_warehouse", "reports", "max_queue_size", "0");
        assertAllFail(calls, TransientDataAccessResourceException.class, "53400");

        for (DigestSnapshot digest : app.governor().getDigests()) {
          if (digest.failures() > 0) {
            app.governor().execute("GOVERNOR BLOCK '" + digest.digest() + "' FOR 1h");
          }
        }
        assertAllFail(calls, PermissionDeniedDataAccessException.class, "42501");
      }
    }
  }

  @Test
  void anApplicationsOwnTranslatorStays() {
    DataAccessException own = new RecoverableDataAccessException("own");
    HibernateJpaDialect dialect = new HibernateJpaDialect();
    dialect.setJdbcExceptionTranslator((task, sql, failure) -> own);
    var factory = new LocalContainerEntityManagerFactoryBean();
    factory.setJpaDialect(dialect);

    new JpaCommitRefusals().postProcessAfterInitialization(factory, "factory");

    assertThat(dialect.translateExceptionIfPossible(new JDBCException("any", new SQLException())))
        .isSameAs(own);
  }

  private static void assertAllFail(List<Runnable> calls, Class<?> type, String state) {
    assertThat(calls)
        .allSatisfy(
            call ->
                assertThatThrownBy(call::run)
                    .isInstanceOf(type)
                    .rootCause()
                    .hasFieldOrPropertyWithValue("SQLState", state));
  }
}
