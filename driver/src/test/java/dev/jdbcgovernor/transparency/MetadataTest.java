package dev.jdbcgovernor.transparency;

import static dev.jdbcgovernor.testing.Engine.DUCKDB;
import static dev.jdbcgovernor.testing.Engine.PGBOUNCER;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static dev.jdbcgovernor.transparency.Run.update;
import static dev.jdbcgovernor.transparency.Schema.ALL_ITEMS;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

class MetadataTest {
  /** Includes {@code getURL}, by which Flyway and Liquibase choose their dialect. */
  @Scenario(isolated = true)
  void everyScalarProperty(Run run) throws Exception {
    DatabaseMetaData metadata = run.connect().getMetaData();
    List<Method> properties =
        Stream.of(DatabaseMetaData.class.getMethods())
            .filter(method -> method.getParameterCount() == 0)
            .filter(
                method ->
                    method.getReturnType().isPrimitive() || method.getReturnType() == String.class)
            // DuckDB lists its functions in another order each time.
            .filter(method -> run.engine() != DUCKDB || !method.getName().endsWith("Functions"))
            .sorted(Comparator.comparing(Method::getName))
            .toList();
    for (Method property : properties) {
      try {
        run.note(property.getName(), property.invoke(metadata));
      } catch (InvocationTargetException e) {
        run.note(property.getName(), e.getCause());
      }
    }
    run.note("URL", metadata.getURL());
  }

  @Scenario
  void answersDependOnTheArguments(Run run) throws Exception {
    DatabaseMetaData metadata = run.connect().getMetaData();
    for (int level : new int[] {0, 1, 2, 4, 8}) {
      run.note("isolation " + level, metadata.supportsTransactionIsolationLevel(level));
    }
  }

  @Scenario
  void catalogQueries(Run run) throws Exception {
    Connection connection = run.connect();
    DatabaseMetaData metadata = connection.getMetaData();
    String table = metadata.storesUpperCaseIdentifiers() ? "ONE_ROW" : "one_row";
    String catalog = connection.getCatalog();
    run.note("tables", metadata.getTables(catalog, null, table, new String[] {"TABLE"}));
    run.note("columns", metadata.getColumns(catalog, null, table, "%"));
    run.note("types", metadata.getTableTypes());
  }

  @Scenario
  void catalogResultsLeadBackToTheConnection(Run run) throws Exception {
    Connection connection = run.connect();
    try (ResultSet types = connection.getMetaData().getTableTypes()) {
      Statement statement = types.getStatement();
      run.note("connection", statement == null ? null : statement.getConnection() == connection);
      run.note("same statement each time", types.getStatement() == statement);
    }
  }

  @Scenario(on = {POSTGRESQL, PGBOUNCER})
  void catalogQueriesSeeTheOpenTransaction(Run run) throws Exception {
    Connection connection = run.connect();
    DatabaseMetaData metadata = connection.getMetaData();
    connection.setAutoCommit(false);
    update(connection, "CREATE TABLE uncommitted (id INT)");
    run.note("insert", update(connection, "INSERT INTO uncommitted VALUES (1)"));
    run.note("tables", metadata.getTables(null, null, "uncommitted", null));
  }

  /** pgjdbc describes through a named statement, which does not survive PgBouncer. */
  @Scenario(except = PGBOUNCER)
  void columnsBeforeAndAfterExecution(Run run) throws Exception {
    try (PreparedStatement query = run.connect().prepareStatement(ALL_ITEMS)) {
      run.note("before", query.getMetaData());
      run.note("after", query.executeQuery().getMetaData());
    }
  }

  @Scenario(except = PGBOUNCER)
  void anUpdateHasNoColumns(Run run) throws Exception {
    try (PreparedStatement delete = run.connect().prepareStatement("DELETE FROM items")) {
      run.note("columns", delete.getMetaData());
    }
    run.noteCommitted("items");
  }
}
