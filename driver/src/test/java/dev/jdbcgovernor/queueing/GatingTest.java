package dev.jdbcgovernor.queueing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jdbcgovernor.internal.util.SqlSupplier;
import dev.jdbcgovernor.internal.vendor.h2.H2;
import dev.jdbcgovernor.support.Pending;
import dev.jdbcgovernor.support.ShopSql;
import dev.jdbcgovernor.support.Stage;
import dev.jdbcgovernor.support.Staged;
import dev.jdbcgovernor.testing.Engine;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Which calls need a slot, and of which queue. */
class GatingTest {
  private static final String WRITE = ShopSql.bump("items", 1);

  @Staged
  void aClosedQueueRefusesEveryWayToExecute(Stage stage) throws SQLException {
    stage.govern(Stage.CLOSED);

    Map<String, String> outcomes = tryEveryWay(stage.governed()::connect);

    assertThat(outcomes)
        .hasSize(15 + 6 + 6)
        .allSatisfy((way, state) -> assertThat(state).as(way).isEqualTo("53400"));
    assertThat(stage.total("items")).isZero();
  }

  @Staged
  void everyWayToExecuteRunsOnAFreeSlotAndGivesItBack(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT);
    Map<String, String> bare = tryEveryWay(stage.shop.owner()::connect);

    assertThat(tryEveryWay(stage.governed()::connect)).isEqualTo(bare);
    assertThat(stage.loans()).isEmpty();
  }

  @Staged
  void transactionControlSettingsAndHealthChecksNeverQueue(Stage stage) throws SQLException {
    stage.governBy(stage.catchAllRules(Stage.CLOSED), pool -> {});
    Connection connection = stage.connect();
    connection.setAutoCommit(false);

    assertThat(connection.isValid(5)).isTrue();
    connection.rollback(connection.setSavepoint());
    connection.commit();
    connection.rollback();
    for (String sql : List.of("SAVEPOINT a", "ROLLBACK TO SAVEPOINT a", "COMMIT", "ROLLBACK")) {
      ShopSql.run(connection, sql);
    }
    for (String sql : settingsAndChecks(stage.engine)) {
      ShopSql.run(connection, sql);
    }

    assertThat(stage.status(Stage.WORK).refusals()).isEmpty();
    assertRefusedBy(Stage.WORK, connection, ShopSql.LOOKUP);
    assertRefusedBy(Stage.WORK, connection, "COMMIT; " + ShopSql.LOOKUP);
    assertRefusedBy(
        Stage.WORK, connection, settingsAndChecks(stage.engine).get(0) + "; " + ShopSql.LOOKUP);
  }

  @Staged
  void aStringOfStatementsGoesToTheFirstClassifierThatAnyPartMatches(Stage stage)
      throws SQLException {
    stage.govern(Stage.CLOSED);
    Connection connection = stage.connect();

    assertRefusedBy(Stage.WORK, connection, ShopSql.bump("notes", 1) + "; " + WRITE);
    assertRefusedBy(Stage.OTHER, connection, WRITE + "; " + ShopSql.bump("orders", 1));
    assertThat(stage.total("notes")).isZero();
  }

  @Staged
  void aBatchGoesToTheFirstClassifierThatAnyEntryMatches(Stage stage) throws SQLException {
    stage.govern(Stage.CLOSED);
    Statement statement = stage.connect().createStatement();
    for (String table : List.of("notes", "items", "orders", "items")) {
      statement.addBatch(ShopSql.bump(table, 1));
    }

    assertThatThrownBy(statement::executeBatch).hasMessageContaining("\"order_writes\"");

    statement.addBatch(ShopSql.bump("notes", 2));
    assertThat(statement.executeBatch()).as("the refused entries are gone").containsExactly(1);
    assertThat(stage.total("notes")).isEqualTo(1);
  }

  @Staged
  void aBatchTakesOneSlotOfOneQueue(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT);
    Pending<Long> holder = stage.occupy();
    Statement statement = stage.connect().createStatement();
    statement.addBatch(ShopSql.bump("items", 2));
    statement.addBatch(ShopSql.bump("orders", 1));
    statement.addBatch(ShopSql.bump("orders", 2));

    assertThat(statement.executeBatch()).containsExactly(1, 1, 1);

    assertThat(stage.loans()).isEmpty();
    stage.vacate(holder);
  }

  /** Some drivers ignore {@code abort}, and their connection goes on working. */
  @Staged
  void abortOpensNoWayRoundTheQueue(Stage stage) throws SQLException {
    stage.govern(Stage.CLOSED);
    Connection connection = stage.connect();
    ShopSql.run(connection, ShopSql.LOOKUP);

    connection.abort(Runnable::run);

    assertThatThrownBy(() -> ShopSql.run(connection, WRITE)).isInstanceOf(SQLException.class);
  }

  private static void assertRefusedBy(String queue, Connection connection, String sql) {
    assertThatThrownBy(() -> ShopSql.run(connection, sql), sql)
        .hasMessageStartingWith("Queue \"" + queue + "\"");
  }

  private static List<String> settingsAndChecks(Engine engine) {
    return switch (engine) {
      case H2 -> List.of("SET @a = 1", "SHOW TABLES", "SELECT 1");
      case SQLITE, DUCKDB -> throw new IllegalArgumentException("A limited engine");
      case HSQLDB -> List.of("SET SCHEMA PUBLIC", "VALUES (1)");
      case POSTGRESQL, PGBOUNCER ->
          List.of("SET LOCAL work_mem = '8MB'", "SHOW work_mem", "SELECT 1");
      case MARIADB, MYSQL_CONNECTOR, MYSQL -> List.of("SET @a = 1", "SHOW TABLES", "SELECT 1");
    };
  }

  /** The SQLState of each {@code execute*} method, found by reflection so that none is missed. */
  private static Map<String, String> tryEveryWay(SqlSupplier<Connection> source)
      throws SQLException {
    Connection connection = source.get();
    Map<String, String> outcomes = new TreeMap<>();
    for (Method method : PreparedStatement.class.getMethods()) {
      if (!method.getName().startsWith("execute")) {
        continue;
      }
      if (connection.isClosed()) {
        // HikariCP evicts a connection whose driver does not support an overload.
        connection.close();
        connection = source.get();
      }
      String sql = method.getName().equals("executeQuery") ? ShopSql.REPORT : WRITE;
      if (method.getDeclaringClass() == Statement.class) {
        outcomes.put("plain " + method, outcome(connection.createStatement(), method, sql));
      }
      if (method.getParameterCount() == 0) {
        outcomes.put("prepared " + method, outcome(connection.prepareStatement(sql), method, sql));
        outcomes.put(
            "callable " + method, outcome(connection.prepareCall("CALL bump()"), method, sql));
      }
    }
    connection.close();
    return outcomes;
  }

  private static String outcome(Statement statement, Method method, String sql)
      throws SQLException {
    Map<Class<?>, Object> samples =
        Map.of(
            String.class,
            sql,
            int.class,
            Statement.RETURN_GENERATED_KEYS,
            int[].class,
            new int[] {1},
            String[].class,
            new String[] {"id"});
    try (statement) {
      if (method.getName().endsWith("Batch") && statement instanceof PreparedStatement prepared) {
        prepared.addBatch();
      } else if (method.getName().endsWith("Batch")) {
        statement.addBatch(sql);
      }
      method.invoke(statement, Stream.of(method.getParameterTypes()).map(samples::get).toArray());
      return "ran";
    } catch (ReflectiveOperationException e) {
      return e.getCause() instanceof SQLException thrown
          ? String.valueOf(thrown.getSQLState())
          : String.valueOf(e.getCause());
    }
  }
}
