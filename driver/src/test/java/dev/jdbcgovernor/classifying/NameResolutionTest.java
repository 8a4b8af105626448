package dev.jdbcgovernor.classifying;

import static dev.jdbcgovernor.testing.Engine.MARIADB;
import static dev.jdbcgovernor.testing.Engine.MYSQL;
import static dev.jdbcgovernor.testing.Engine.MYSQL_CONNECTOR;
import static dev.jdbcgovernor.testing.Engine.PGBOUNCER;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.support.Governed;
import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.EngineSource;
import dev.jdbcgovernor.testing.Matrix;
import dev.jdbcgovernor.testing.Poll;
import dev.jdbcgovernor.testing.ServerVersions;
import dev.jdbcgovernor.testing.TestDatabase;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Names mean what the server takes them to mean. Reading {@code sales.orders} is refused. */
@ServerVersions
class NameResolutionTest {
  private static final String RULES =
      """
      queues:
        closed:
          max_concurrency: 0
          max_queue_size: 0
          classifiers:
            sales: {read_table: sales.orders}
            remote: {engine_type: SQE}
            exports: {application_name: exporter, command_tag: SELECT}
      """;
  private static final String ORDERS = "SELECT * FROM orders";

  private TestDatabase db;
  private Governed governed;

  private Connection open(Engine engine, WayIn way) throws SQLException {
    db = engine.create();
    db.execute(
        "CREATE SCHEMA sales",
        "CREATE TABLE sales.orders (id INT)",
        "CREATE TABLE orders (id INT)");
    governed = way.open(db, RULES, new Properties(), pool -> pool.setMaximumPoolSize(1));
    return governed.connect();
  }

  @AfterEach
  void close() throws SQLException {
    if (governed != null) {
      governed.close();
      db.close();
    }
  }

  private static boolean isRefused(Connection connection, String sql) throws SQLException {
    try {
      Sql.run(connection, sql);
      return false;
    } catch (SQLException e) {
      if (!"53400".equals(e.getSQLState())) {
        throw e;
      }
      return true;
    }
  }

  static Stream<Arguments> withSchemas() {
    return Matrix.engines(POSTGRESQL, Engine.H2).stream()
        .flatMap(engine -> Stream.of(WayIn.values()).map(way -> Arguments.of(engine, way)));
  }

  @ParameterizedTest
  @MethodSource("withSchemas")
  void theCurrentSchemaIsFollowedInSqlAndThroughJdbc(Engine engine, WayIn way) throws SQLException {
    try (Connection connection = open(engine, way)) {
      connection.setSchema(engine == Engine.H2 ? "SALES" : "sales");
      assertThat(isRefused(connection, ORDERS)).isTrue();
      Sql.run(connection, engine == Engine.H2 ? "SET SCHEMA public" : "RESET search_path");
      assertThat(isRefused(connection, ORDERS)).isFalse();
      String toSales =
          engine == Engine.H2 ? "SET SCHEMA sales" : "SET search_path = nowhere, sales, public";
      assertThat(isRefused(connection, toSales + "; " + ORDERS)).isTrue();
      Sql.run(connection, toSales);
      assertThat(isRefused(connection, ORDERS)).isTrue();
    }
  }

  @ParameterizedTest
  @MethodSource("withSchemas")
  void viewsAreExpandedAndDdlIsNoticed(Engine engine, WayIn way) throws SQLException {
    try (Connection connection = open(engine, way)) {
      Sql.run(connection, "CREATE VIEW v AS " + ORDERS, "CREATE VIEW vv AS SELECT * FROM v");
      assertThat(isRefused(connection, "SELECT * FROM vv")).isFalse();
      Sql.run(connection, "CREATE TABLE other (id INT)", "DROP VIEW vv");
      db.execute("CREATE VIEW behind AS SELECT * FROM sales.orders");
      Sql.run(connection, "DROP TABLE other");
      db.execute("CREATE VIEW vv AS SELECT * FROM behind");
      assertThat(isRefused(connection, "SELECT * FROM vv")).isTrue();
    }
  }

  @Test
  void anotherApplicationsDdlIsNoticed() throws Exception {
    try (Connection connection = open(POSTGRESQL, WayIn.PREFIX)) {
      db.execute("CREATE VIEW v AS " + ORDERS);
      assertThat(isRefused(connection, "SELECT * FROM v")).isFalse();
      db.execute("CREATE OR REPLACE VIEW v AS SELECT * FROM sales.orders");
      Poll.holds(() -> assertThat(isRefused(connection, "SELECT * FROM v")).isTrue());
    }
  }

  @ParameterizedTest
  @EngineSource({POSTGRESQL, PGBOUNCER})
  void settingsEndWithTheirTransactionOrSavepoint(Engine engine) throws SQLException {
    try (Connection connection = open(engine, WayIn.PREFIX)) {
      Sql.run(connection, "BEGIN", "SET LOCAL search_path = sales");
      assertThat(isRefused(connection, ORDERS)).isTrue();
      Sql.run(connection, "COMMIT");
      assertThat(isRefused(connection, ORDERS)).isFalse();

      connection.setAutoCommit(false);
      Sql.run(connection, "SET search_path = 'sales'");
      connection.rollback();
      assertThat(isRefused(connection, ORDERS)).isFalse();

      Savepoint before = connection.setSavepoint();
      Sql.run(connection, "SET search_path = sales");
      connection.rollback(before);
      assertThat(isRefused(connection, ORDERS)).isFalse();

      Sql.run(connection, "SELECT set_config('search_path', 'sa' || 'les', true)");
      assertThat(isRefused(connection, ORDERS)).isTrue();
      connection.commit();
      assertThat(Sql.explain(connection, ORDERS)).containsEntry("query_queue", "default_queue");
      connection.setReadOnly(true);
    }
  }

  @Test
  void aSearchPathLeftOnAPooledConnectionCounts() throws SQLException {
    try (Connection first = open(POSTGRESQL, WayIn.WRAPPED_POOL)) {
      Sql.run(first, "SET search_path = sales");
    }
    try (Connection second = governed.connect()) {
      assertThat(isRefused(second, ORDERS)).isTrue();
    }
  }

  @Test
  void aTemporaryTableHidesAnotherUntilItIsDropped() throws SQLException {
    try (Connection connection = open(POSTGRESQL, WayIn.PREFIX)) {
      Sql.run(connection, "SET search_path = sales", "CREATE TEMP TABLE orders (id INT)");
      assertThat(isRefused(connection, ORDERS)).isFalse();
      assertThat(isRefused(connection, "SELECT * FROM sales.orders")).isTrue();
      Sql.run(connection, "DROP TABLE orders");
      assertThat(isRefused(connection, ORDERS)).isTrue();

      Sql.run(connection, "BEGIN", "CREATE TEMP TABLE orders (id INT) ON COMMIT DROP");
      assertThat(isRefused(connection, ORDERS)).isFalse();
      Sql.run(connection, "COMMIT");
      assertThat(isRefused(connection, ORDERS)).isTrue();

      Sql.run(
          connection,
          "CREATE TEMP TABLE orders (id INT)",
          "DISCARD ALL",
          "SET search_path = sales");
      assertThat(isRefused(connection, ORDERS)).isTrue();
    }
  }

  @Test
  void aPartitionCountsAsItsParentsAndAForeignTableAsSqe() throws SQLException {
    try (Connection connection = open(POSTGRESQL, WayIn.PREFIX);
        Connection admin = db.connectAsAdmin()) {
      db.execute(
          "DROP TABLE sales.orders",
          "CREATE TABLE sales.orders (id INT) PARTITION BY RANGE (id)",
          "CREATE TABLE low PARTITION OF sales.orders FOR VALUES FROM (0) TO (9) PARTITION BY RANGE (id)",
          "CREATE TABLE lowest PARTITION OF low FOR VALUES FROM (0) TO (3)");
      Sql.run(
          admin,
          "CREATE FOREIGN DATA WRAPPER nothing",
          "CREATE SERVER far FOREIGN DATA WRAPPER nothing",
          "CREATE FOREIGN TABLE abroad (id INT) SERVER far");

      assertThat(Sql.explain(connection, "TABLE lowest")).containsEntry("classifier", "sales");
      assertThat(Sql.explain(connection, "TABLE abroad")).containsEntry("classifier", "remote");
    }
  }

  @Test
  void aLookUpDoesNotWaitBehindTheTransactionsOwnTruncate() throws SQLException {
    try (Connection connection = open(POSTGRESQL, WayIn.WRAPPED_POOL)) {
      db.execute("CREATE VIEW v AS SELECT * FROM sales.orders");
      connection.setAutoCommit(false);
      Sql.run(connection, "TRUNCATE sales.orders");
      assertThat(isRefused(connection, "SELECT * FROM v")).isTrue();
    }
  }

  @ParameterizedTest
  @EnumSource(WayIn.class)
  void theApplicationNameComesFromClientInfoOrSql(WayIn way) throws SQLException {
    try (Connection connection = open(POSTGRESQL, way)) {
      connection.setClientInfo("ApplicationName", "Exporter");
      assertThat(isRefused(connection, ORDERS)).isTrue();
      Sql.run(connection, "SET application_name = 'shop'");
      assertThat(isRefused(connection, ORDERS)).isFalse();
    }
  }

  @ParameterizedTest
  @EngineSource({MARIADB, MYSQL, MYSQL_CONNECTOR})
  void theCurrentDatabaseIsFollowedAndItsViewsExpanded(Engine engine) throws SQLException {
    db = engine.create();
    db.execute(
        "CREATE TABLE orders (id INT, state INT)",
        "CREATE VIEW v AS SELECT state AS s FROM orders");
    governed = WayIn.PREFIX.open(db, RULES);
    try (Connection connection = governed.connect()) {
      assertThat(Sql.explain(connection, "SELECT 1 FROM v WHERE S = 1"))
          .containsEntry("read_tables", db.name() + ".orders," + db.name() + ".v")
          .containsEntry("predicate_columns", db.name() + ".orders.state");
      Sql.run(connection, "USE information_schema");
      assertThat(Sql.explain(connection, ORDERS))
          .containsEntry("read_tables", "information_schema.orders");
      connection.setCatalog(db.name());
      assertThat(Sql.explain(connection, ORDERS))
          .containsEntry("read_tables", db.name() + ".orders");
    }
  }

  @Test
  void aPrivateH2DatabaseHasACatalogToo() throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:governor:h2:mem:")) {
      Sql.run(connection, "CREATE TABLE t (a INT)", "CREATE VIEW v AS SELECT a AS b FROM t");
      assertThat(Sql.explain(connection, "SELECT 1 FROM v WHERE b = 1"))
          .containsEntry("predicate_columns", "UNNAMED.PUBLIC.T.A");
    }
  }
}
