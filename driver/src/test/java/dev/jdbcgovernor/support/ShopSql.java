package dev.jdbcgovernor.support;

import static dev.jdbcgovernor.testing.Engine.H2;
import static dev.jdbcgovernor.testing.Engine.MYSQL_CONNECTOR;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.testing.Engine;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** The statements that the tests share, and short ways to run them. */
public final class ShopSql {
  public static final String REPORT = "SELECT count(*) FROM items";
  public static final String LOOKUP = "SELECT count(*) FROM notes";

  private ShopSql() {}

  public static String bump(String table, int id) {
    return "UPDATE " + table + " SET n = n + 1 WHERE id = " + id;
  }

  /** Returns the update count or the first value; zero if that is no number. */
  public static long run(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return run(statement, sql);
    }
  }

  public static long run(Statement statement, String sql) throws SQLException {
    if (!statement.execute(sql)) {
      return statement.getUpdateCount();
    }
    try (ResultSet rows = statement.getResultSet()) {
      return rows.next() && rows.getObject(1) instanceof Number value ? value.longValue() : 0;
    }
  }

  /** A statement whose results the driver streams. It leaves auto-commit off. */
  public static Statement streaming(Connection connection, Engine engine) throws SQLException {
    if (engine == H2) {
      run(connection, "SET LAZY_QUERY_EXECUTION TRUE");
    }
    connection.setAutoCommit(false);
    Statement statement = connection.createStatement();
    statement.setFetchSize(engine == MYSQL_CONNECTOR ? Integer.MIN_VALUE : 2);
    return statement;
  }

  /** A streaming cursor over the table, on its first row. */
  public static ResultSet cursor(Connection connection, Engine engine, String table)
      throws SQLException {
    ResultSet rows = streaming(connection, engine).executeQuery("SELECT id FROM " + table);
    assertThat(rows.next()).isTrue();
    return rows;
  }

  /** HikariCP rolls back as it closes, which fails on a connection that has been aborted. */
  public static void close(Connection connection) throws SQLException {
    try {
      connection.close();
    } catch (SQLException e) {
      if (!String.valueOf(e.getSQLState()).startsWith("08")) {
        throw e;
      }
    }
  }

  /** Returns how many rows were left. */
  public static int drain(ResultSet rows) throws SQLException {
    int count = 0;
    while (rows.next()) {
      count++;
    }
    return count;
  }
}
