package dev.jdbcgovernor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.ProxyConnection;
import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.TestDatabase;
import java.io.StringReader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.apache.tomcat.jdbc.pool.PoolProperties;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;

/** A wrapper around a pool whose connections are governed already. */
class GovernedOnceTest {
  private final Path oneAtATime =
      WayIn.writeRules("queues: {default_queue: {max_concurrency: 1, max_queue_size: 0}}");
  private final Path closed =
      WayIn.writeRules("queues: {default_queue: {max_concurrency: 0, max_queue_size: 0}}");

  private TestDatabase db;

  @BeforeEach
  void create() throws SQLException {
    db = Engine.POSTGRESQL.create();
    db.execute("CREATE TABLE t (a int)");
  }

  @AfterEach
  void drop() throws SQLException {
    if (db != null) {
      db.close();
    }
  }

  private String prefixed(String key, Object value) {
    return db.urlWith(WayIn.prefixed(db.url()), key, value.toString());
  }

  /** It has opened a connection before it is wrapped. */
  private HikariDataSource hikari(String url) {
    HikariConfig config = WayIn.poolConfig(db);
    config.setJdbcUrl(url);
    return new HikariDataSource(config);
  }

  private static void eachStatementCountsOnce(GovernedDataSource governed) throws Exception {
    for (int borrow = 0; borrow < 3; borrow++) {
      try (Connection connection = governed.getConnection()) {
        connection.setAutoCommit(false);
        Sql.run(connection, "INSERT INTO t VALUES (1)");
        connection.prepareStatement("SELECT * FROM t").executeQuery().close();
        // Tomcat's pool unwraps one level only.
        if (connection.isWrapperFor(PGConnection.class)) {
          CopyManager copy = connection.unwrap(PGConnection.class).getCopyAPI();
          copy.copyIn("COPY t FROM STDIN", new StringReader("2\n"));
        }
        connection.commit();
        assertThat(Governor.of(connection)).isSameAs(governed.governor());
      }
    }
    assertThat(governed.governor().getDigests()).extracting(DigestSnapshot::calls).containsOnly(3L);
    assertThat(governed.governor().getQueues())
        .allMatch(queue -> queue.running() == 0 && queue.loans() == 0);
  }

  @Test
  void thePoolsOwnConnectionIsFoundThroughTwoWrappers() throws Exception {
    HikariDataSource hikari = hikari(db.url());
    try (GovernedDataSource outer =
            GovernedDataSource.builder(GovernedDataSource.builder(hikari).build()).build();
        Connection connection = outer.getConnection()) {
      assertThat(outer.pooledConnectionOf(connection)).isInstanceOf(ProxyConnection.class);
    }
  }

  @Test
  void withTheSameRulesInTheUrl() throws Exception {
    try (GovernedDataSource governed =
        GovernedDataSource.builder(hikari(prefixed("governor.rules", oneAtATime)))
            .rules(oneAtATime)
            .build()) {
      eachStatementCountsOnce(governed);
    }
  }

  @Test
  void underAPoolThatLendsUsOurOwnConnections() throws Exception {
    PoolProperties settings = new PoolProperties();
    settings.setDriverClassName(GovernorDriver.class.getName());
    settings.setUrl(prefixed("governor.rules", oneAtATime));
    settings.setUsername(db.user());
    settings.setPassword(db.password());
    settings.setInitialSize(1);
    var tomcat = new org.apache.tomcat.jdbc.pool.DataSource(settings);
    try (GovernedDataSource governed = GovernedDataSource.builder(tomcat).build()) {
      eachStatementCountsOnce(governed);
    } finally {
      tomcat.close();
    }
  }

  @Test
  void aroundAnotherWrapper() throws Exception {
    DataSource inner = GovernedDataSource.builder(hikari(db.url())).rules(closed).build();
    try (GovernedDataSource governed =
        GovernedDataSource.builder(inner).rules(oneAtATime).build()) {
      eachStatementCountsOnce(governed);
    }
  }

  @Test
  void theUrlsSettingsComeFirst() throws SQLException {
    try (GovernedDataSource governed =
            GovernedDataSource.builder(hikari(prefixed("governor.rules", closed)))
                .rules(Rules.empty())
                .build();
        Connection connection = governed.getConnection()) {
      assertThatThrownBy(() -> Sql.run(connection, "TABLE t"))
          .hasMessageContaining("default_queue");
    }
  }

  @Test
  void aPrefixInModeOffDoesNotTurnTheWrapperOff() throws Exception {
    try (GovernedDataSource governed =
        GovernedDataSource.builder(hikari(prefixed("governor.mode", "off")))
            .rules(oneAtATime)
            .build()) {
      eachStatementCountsOnce(governed);
    }
  }

  @Test
  void aDetachedWrapperLeavesItsPoolOpen() throws SQLException {
    try (HikariDataSource pool = hikari(db.url())) {
      GovernedDataSource governed = GovernedDataSource.builder(pool).build();
      governed.getConnection().close();
      governed.detach();

      assertThat(pool.isClosed()).isFalse();
      assertThatThrownBy(governed::getConnection).hasMessageContaining("closed");
    }
  }
}
