package dev.jdbcgovernor.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;

class EngineTest {
  @ParameterizedTest
  @EngineSource
  void checksPasswords(Engine engine) throws SQLException {
    try (TestDatabase db = engine.create()) {
      DriverManager.getConnection(db.url(), db.user(), db.password()).close();

      assertThatThrownBy(() -> DriverManager.getConnection(db.url(), db.user(), "wrong"))
          .isInstanceOf(SQLException.class);
    }
  }

  @ParameterizedTest
  @EngineSource
  void newUserWritesExistingTablesOnly(Engine engine) throws SQLException {
    try (TestDatabase db = engine.create()) {
      db.execute("CREATE TABLE earlier (id INT)");
      TestDatabase guest = db.asNewUser();
      db.execute("CREATE TABLE later (id INT)");

      try (Connection connection = guest.connect();
          Statement statement = connection.createStatement()) {
        assertThat(statement.executeUpdate("INSERT INTO earlier VALUES (1)")).isOne();
        assertThatThrownBy(() -> statement.execute("SELECT * FROM later"))
            .isInstanceOf(SQLException.class);
        assertThatThrownBy(() -> statement.execute("DROP TABLE earlier"))
            .isInstanceOf(SQLException.class);
      }
    }
  }

  @ParameterizedTest
  @EngineSource
  void closeEndsOpenTransactionsAndDropsTheDatabase(Engine engine) throws SQLException {
    TestDatabase db = engine.create();
    db.execute("CREATE TABLE t (id INT)");
    db.connectAsAdmin().close();
    try (Connection leftover = db.connect()) {
      leftover.setAutoCommit(false);
      leftover.createStatement().execute("INSERT INTO t VALUES (1)");

      db.close();

      assertThatThrownBy(() -> leftover.createStatement().execute("SELECT * FROM t"))
          .isInstanceOf(SQLException.class);
      assertThatThrownBy(db::connectAsAdmin).isInstanceOf(SQLException.class);
    }
  }

  @Test
  void pgBouncerSharesABackendBetweenTransactions() throws SQLException {
    try (TestDatabase db = Engine.PGBOUNCER.create();
        Connection first = db.connect();
        Connection second = db.connect()) {
      assertThat(backendOf(second)).isEqualTo(backendOf(first));
    }
  }

  private static int backendOf(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("SELECT pg_backend_pid()")) {
      row.next();
      return row.getInt(1);
    }
  }
}
