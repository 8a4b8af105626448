package dev.jdbcgovernor.classifying;

import static dev.jdbcgovernor.testing.Engine.H2;
import static dev.jdbcgovernor.testing.Engine.MARIADB;
import static dev.jdbcgovernor.testing.Engine.MYSQL;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jdbcgovernor.support.Governed;
import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.EngineSource;
import dev.jdbcgovernor.testing.ServerVersions;
import dev.jdbcgovernor.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;

/** No kind of view hides its tables from the rules. */
@ServerVersions
class TablesBehindViewsTest {
  private static final String RULES =
      """
      queues:
        closed:
          max_concurrency: 0
          max_queue_size: 0
          classifiers:
            reports: {read_table: orders, command_tag: SELECT}
      """;

  private TestDatabase db;
  private Governed governed;
  private Connection connection;

  private void open(Engine engine) throws SQLException {
    db = engine.create();
    db.execute("CREATE TABLE orders (id INT)", "CREATE TABLE payments (id INT)");
    governed = WayIn.PREFIX.open(db, RULES, new Properties(), pool -> pool.setMaximumPoolSize(1));
    connection = governed.connect();
  }

  @AfterEach
  void close() throws SQLException {
    if (governed != null) {
      connection.close();
      governed.close();
      db.close();
    }
  }

  @Test
  void aTemporaryViewCountsAsItsTablesUntilItIsGone() throws SQLException {
    open(POSTGRESQL);
    Sql.run(connection, "CREATE TEMP VIEW v AS TABLE orders", "CREATE VIEW w AS TABLE v");
    assertRefused("TABLE w");
    assertThat(tables("read", "TABLE pg_temp.v")).containsExactly("orders", "v");

    Sql.run(connection, "SET search_path = nowhere", "ALTER VIEW w RENAME TO x");
    assertThat(Sql.explain(connection, "TABLE x").get("read_tables")).contains("public.orders");

    Sql.run(connection, "BEGIN", "DROP VIEW x");
    assertThat(tables("read", "TABLE x")).containsExactly("x");
    Sql.run(connection, "ROLLBACK");
    assertRefused("TABLE x");

    Sql.run(connection, "DISCARD TEMP");
    assertThat(tables("read", "TABLE v")).containsExactly("v");
    assertRefused("CREATE TEMP VIEW y AS TABLE public.orders; TABLE y");
  }

  @Test
  void aViewOfTheOpenTransactionCountsAsItsTables() throws SQLException {
    open(POSTGRESQL);
    db.execute("CREATE VIEW old AS TABLE payments", "CREATE VIEW named AS TABLE orders");
    connection.setAutoCommit(false);
    Sql.run(connection, "TABLE old", "CREATE VIEW v AS TABLE orders");
    assertRefused("TABLE v");

    Savepoint before = connection.setSavepoint();
    Sql.run(
        connection,
        "CREATE OR REPLACE VIEW old AS TABLE orders",
        "ALTER VIEW named RENAME TO renamed");
    assertThat(tables("read", "TABLE old")).containsExactly("old", "orders");
    assertRefused("TABLE renamed");
    connection.rollback(before);
    assertThat(tables("read", "TABLE old")).containsExactly("old", "payments");

    connection.commit();
    assertRefused("TABLE v");
    Sql.run(connection, "CREATE VIEW undone AS TABLE orders");
    connection.rollback();
    assertThat(tables("read", "TABLE undone")).containsExactly("undone");
  }

  @ParameterizedTest
  @EngineSource({POSTGRESQL, MARIADB, MYSQL, H2})
  void aWriteThroughAViewOnlyReadsTheTablesOfItsSubqueries(Engine engine) throws SQLException {
    open(engine);
    db.execute(
        "CREATE VIEW paid AS SELECT id FROM orders WHERE id IN (SELECT id FROM payments)",
        "CREATE VIEW recent AS SELECT id FROM paid WHERE id > 9");

    assertThat(tables("write", "DELETE FROM recent")).containsExactly("orders", "paid", "recent");
    assertThat(tables("read", "DELETE FROM recent")).containsExactly("payments");
  }

  @Test
  void onlyItsRefreshReadsTheTablesOfAMaterializedView() throws SQLException {
    open(POSTGRESQL);
    db.execute("CREATE VIEW v AS TABLE orders", "CREATE MATERIALIZED VIEW m AS TABLE v");

    assertThat(tables("read", "REFRESH MATERIALIZED VIEW m")).containsExactly("orders", "v");
    assertThat(tables("write", "REFRESH MATERIALIZED VIEW m")).containsExactly("m");
    assertThat(tables("read", "TABLE m")).containsExactly("m");
    assertThat(tables("read", "ANALYZE m")).isEmpty();
  }

  private void assertRefused(String sql) {
    assertThatThrownBy(() -> Sql.run(connection, sql))
        .isInstanceOfSatisfying(
            SQLException.class, refusal -> assertThat(refusal.getSQLState()).isEqualTo("53400"));
  }

  /** Unqualified, in lower case and sorted. */
  private List<String> tables(String use, String sql) throws SQLException {
    return Stream.of(Sql.explain(connection, sql).get(use + "_tables").split(","))
        .filter(name -> !name.isEmpty())
        .map(name -> name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT))
        .sorted()
        .toList();
  }
}
