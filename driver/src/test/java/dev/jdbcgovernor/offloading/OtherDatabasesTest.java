package dev.jdbcgovernor.offloading;

import static dev.jdbcgovernor.offloading.App.beginReadOnly;
import static dev.jdbcgovernor.offloading.App.stateOf;
import static dev.jdbcgovernor.offloading.App.value;
import static dev.jdbcgovernor.testing.Engine.H2;
import static dev.jdbcgovernor.testing.Engine.MARIADB;
import static dev.jdbcgovernor.testing.Engine.MYSQL_CONNECTOR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.EngineSource;
import dev.jdbcgovernor.testing.TestDatabase;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The endpoint is the same database again; a closed queue shows that a statement has moved. */
class OtherDatabasesTest {
  private static final String COUNT = "SELECT count(*) FROM orders";

  private static TestDatabase create(Engine engine) throws SQLException {
    TestDatabase database = engine.create();
    database.execute(
        "CREATE TABLE orders (id int)",
        "INSERT INTO orders VALUES (1), (2), (3)",
        "CREATE TABLE notes (id int AUTO_INCREMENT PRIMARY KEY, body varchar(10))");
    return database;
  }

  @ParameterizedTest
  @CsvSource({
    "H2, WRAPPED_POOL",
    "MARIADB, PREFIX",
    "MARIADB, WRAPPED_POOL",
    "MYSQL_CONNECTOR, PREFIX"
  })
  void readsTransactionsAndWritesMove(Engine engine, App.Way way) throws Exception {
    try (TestDatabase database = create(engine);
        App app =
            new App.Builder(way, database, database.url())
                .writable()
                .closedQueue()
                .endpointPoolSize(1)
                .start();
        Connection connection = app.connect()) {
      try (Statement statement = connection.createStatement()) {
        statement.executeUpdate(
            "INSERT INTO notes (body) VALUES ('a')", Statement.RETURN_GENERATED_KEYS);
        ResultSet keys = statement.getGeneratedKeys();
        assertThat(keys.next()).isTrue();
        assertThat(keys.getInt(1)).isEqualTo(1);
      }
      assertThat(value(connection, COUNT)).isEqualTo("3");
      beginReadOnly(connection);
      assertThat(value(connection, COUNT)).isEqualTo("3");
      connection.commit();

      Sql.run(connection, "SET @mine = 1");
      connection.commit();
      assertThat(stateOf(() -> value(connection, COUNT))).isEqualTo("53400");
    }
  }

  @ParameterizedTest
  @EngineSource({H2, MARIADB, MYSQL_CONNECTOR})
  void aWriteInAReadOnlyTransactionFaresAsOnTheBareDriver(Engine engine) throws Exception {
    try (TestDatabase database = create(engine);
        Connection bare = database.connect();
        App app = new App.Builder(App.Way.WRAPPED_POOL, database, database.url()).start()) {
      assertThat(writeWhileReadOnly(app.connect())).isEqualTo(writeWhileReadOnly(bare));
    }
  }

  @ParameterizedTest
  @EngineSource({MARIADB, MYSQL_CONNECTOR})
  void aWriteHiddenInAFunctionRunsLocally(Engine engine) throws Exception {
    try (TestDatabase database = create(engine);
        App app = new App.Builder(App.Way.PREFIX, database, database.url()).start()) {
      database.execute(
          "CREATE FUNCTION take_note() RETURNS int READS SQL DATA BEGIN INSERT INTO notes (body) VALUES ('x'); RETURN 1; END");
      assertThat(value(app.connect(), "SELECT take_note() FROM orders WHERE id = 1"))
          .isEqualTo("1");
      assertThat(app.whyLocal()).contains("25006");
      assertThat(value(app.connect(), "SELECT count(*) FROM notes")).isEqualTo("1");
    }
  }

  @ParameterizedTest
  @EngineSource({MARIADB, MYSQL_CONNECTOR})
  void rowsStillStreamInAutoCommit(Engine engine) throws Exception {
    try (TestDatabase database = create(engine);
        App app = new App.Builder(App.Way.PREFIX, database, database.url()).closedQueue().start();
        Statement statement = app.connect().createStatement()) {
      statement.setFetchSize(engine == MYSQL_CONNECTOR ? Integer.MIN_VALUE : 1);
      // Only a result that streams returns rows before it meets the error.
      ResultSet rows =
          statement.executeQuery("SELECT (SELECT 1 FROM orders i WHERE i.id < o.id) FROM orders o");
      assertThat(List.of(rows.next(), rows.next())).containsOnly(true);
      assertThat(stateOf(rows::next)).isEqualTo("21000");
    }
  }

  @Test
  void warningsArriveAndARowCountThatWasLeftThereIsRefused() throws Exception {
    try (TestDatabase database = create(MARIADB);
        App app = new App.Builder(App.Way.PREFIX, database, database.url()).start();
        Connection connection = app.connect();
        Statement statement = connection.createStatement()) {
      statement.execute("SELECT id / 0 FROM orders");
      assertThat((Throwable) statement.getWarnings()).hasMessage("Division by 0");
      assertThat(stateOf(() -> value(connection, "SELECT FOUND_ROWS()"))).isEqualTo("55000");

      value(connection, "SELECT SQL_CALC_FOUND_ROWS id FROM orders LIMIT 1");
      assertThat(value(connection, "SELECT FOUND_ROWS()")).isEqualTo("3");
    }
  }

  private static List<Object> writeWhileReadOnly(Connection connection) throws SQLException {
    beginReadOnly(connection);
    int before = Integer.parseInt(value(connection, COUNT));
    Throwable failure = catchThrowable(() -> Sql.run(connection, "INSERT INTO orders VALUES (4)"));
    int inside = Integer.parseInt(value(connection, COUNT));
    connection.commit();
    int after = Integer.parseInt(value(connection, COUNT));
    connection.commit();
    return List.of(failure == null, inside - before, after - before);
  }
}
