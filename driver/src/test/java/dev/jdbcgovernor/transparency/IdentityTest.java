package dev.jdbcgovernor.transparency;

import static dev.jdbcgovernor.testing.Engine.DUCKDB;
import static dev.jdbcgovernor.testing.Engine.H2;
import static dev.jdbcgovernor.testing.Engine.HSQLDB;
import static dev.jdbcgovernor.testing.Engine.PGBOUNCER;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static dev.jdbcgovernor.transparency.Run.update;
import static dev.jdbcgovernor.transparency.Schema.ALL_ITEMS;
import static dev.jdbcgovernor.transparency.Schema.ITEM_BY_ID;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.internal.jdbc.GovernedConnection;
import java.sql.Array;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Wrapper;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

class IdentityTest {
  @Scenario
  void everyObjectLeadsBackToItsParent(Run run) throws Exception {
    Connection connection = run.connect();
    try (Statement plain = connection.createStatement();
        PreparedStatement prepared = connection.prepareStatement(ALL_ITEMS);
        CallableStatement call = connection.prepareCall(someCall(run))) {
      for (Statement statement : List.of(plain, prepared, call)) {
        run.note("connection", statement.getConnection() == connection);
      }
      run.note("prepared", prepared.executeQuery().getStatement() == prepared);
      run.note("plain", plain.executeQuery(ALL_ITEMS).getStatement() == plain);
      plain.execute(ALL_ITEMS);
      run.note("after execute", plain.getResultSet().getStatement() == plain);
      run.note("metadata", connection.getMetaData().getConnection() == connection);
    }
  }

  @Scenario(on = {POSTGRESQL, PGBOUNCER, H2, HSQLDB})
  void noArrayLeadsPastTheGovernor(Run run) throws Exception {
    Connection connection = run.connect();
    Array created = connection.createArrayOf("INTEGER", new Integer[] {1});
    try (Statement statement = connection.createStatement()) {
      ResultSet row = statement.executeQuery("SELECT ARRAY[1] AS ids FROM one_row");
      row.next();
      for (Array array :
          List.of(created, row.getArray(1), row.getArray("ids"), (Array) row.getObject(1))) {
        Statement parent = array.getResultSet().getStatement();
        run.note("has a statement", parent != null);
        // HikariCP itself does not wrap arrays, so the bare side cannot serve as the model here.
        if (parent != null && connection.isWrapperFor(GovernedConnection.class)) {
          assertThat(parent.getConnection()).isSameAs(connection);
        }
      }
    }
  }

  @Scenario
  void everyObjectDescribesItselfAsTheDriversDoes(Run run) throws Exception {
    Connection connection = run.connect();
    try (PreparedStatement query = connection.prepareStatement(ITEM_BY_ID);
        Statement plain = connection.createStatement()) {
      query.setInt(1, 2);
      noteTexts(
          run, connection, connection.getMetaData(), query, plain, query.getParameterMetaData());
      noteTexts(run, query.executeQuery(), query, connection);
    }
  }

  private static void noteTexts(Run run, Object... objects) throws SQLException {
    for (Object object : objects) {
      // Identities and serial numbers differ from run to run.
      run.note("text", object.toString().replaceAll("@\\p{XDigit}+|\\d+", ""));
    }
  }

  private static String someCall(Run run) {
    return run.engine() == H2 ? "{? = call negated(?)}" : "{call twice(?, ?)}";
  }

  @Scenario
  void oneResultIsOneObject(Run run) throws Exception {
    try (Statement statement = run.connect().createStatement()) {
      statement.execute(ALL_ITEMS);
      ResultSet first = statement.getResultSet();
      run.note("asked twice", statement.getResultSet() == first);
      ResultSet second = statement.executeQuery(ALL_ITEMS);
      run.note("next execution", second == first);
      run.note("the first is closed", first.isClosed());
      // HikariCP wraps the result of executeQuery anew when asked for it again.
      if (!run.pooled()) {
        run.note("asked after executeQuery", statement.getResultSet() == second);
      }
    }
  }

  @Scenario
  void equalsAndHashCode(Run run) throws Exception {
    Connection connection = run.connect();
    try (PreparedStatement one = connection.prepareStatement(ALL_ITEMS);
        PreparedStatement other = connection.prepareStatement(ALL_ITEMS)) {
      List<Object> objects = List.of(connection, run.connect(), one, other);
      Set<Object> hashed = new HashSet<>(objects);
      ResultSet rows = one.executeQuery();
      hashed.add(rows);
      run.note("distinct", hashed.size());
      run.note("found after use", hashed.containsAll(objects) && hashed.contains(rows));
      for (Object left : objects) {
        run.note("equals", objects.stream().map(left::equals).toList().toString());
      }
      connection.close();
      run.note("found after close", hashed.containsAll(objects));
    }
  }

  /** Frameworks pick a code path with {@code instanceof}. DuckDB has one class for every kind. */
  @Scenario(except = DUCKDB)
  void statementsAreOfTheirOwnKindOnly(Run run) throws Exception {
    Connection connection = run.connect();
    try (Statement plain = connection.createStatement();
        PreparedStatement prepared = connection.prepareStatement(ALL_ITEMS)) {
      run.note("plain is prepared", plain instanceof PreparedStatement);
      run.note("prepared is callable", prepared instanceof CallableStatement);
    }
  }

  @Scenario
  void unwrapReachesTheDriversClasses(Run run) throws Exception {
    try (PreparedStatement bare = run.outsider().prepareStatement(ALL_ITEMS)) {
      noteUnwrapping(run, run.connect(), run.outsider().getClass());
      noteUnwrapping(run, run.connect().getMetaData(), run.outsider().getMetaData().getClass());
      try (PreparedStatement statement = run.connect().prepareStatement(ALL_ITEMS)) {
        noteUnwrapping(run, statement, bare.getClass());
        noteUnwrapping(run, statement.executeQuery(), bare.executeQuery().getClass());
      }
    }
  }

  private static void noteUnwrapping(Run run, Wrapper wrapper, Class<?> driversClass)
      throws SQLException {
    run.note("wraps " + driversClass.getName(), wrapper.isWrapperFor(driversClass));
    run.note("unwraps to it", driversClass.isInstance(wrapper.unwrap(driversClass)));
    run.note("wraps a stranger", wrapper.isWrapperFor(Runnable.class));
    run.noteFailure("unwraps to a stranger", () -> wrapper.unwrap(Runnable.class));
  }

  @Scenario
  void unwrapToAJdbcInterface(Run run) throws Exception {
    Connection connection = run.connect();
    run.note("wraps", connection.isWrapperFor(Connection.class));
    Connection unwrapped = connection.unwrap(Connection.class);
    run.noteQuery(unwrapped, ALL_ITEMS);
    // JDBC asks for the receiver here; HikariCP answers with the inner connection.
    if (!run.pooled()) {
      run.note("is the receiver", unwrapped == connection);
    }
  }

  @Scenario
  void theUnwrappedConnectionSharesTheTransaction(Run run) throws Exception {
    Connection connection = run.connect();
    connection.setAutoCommit(false);
    Connection inner = connection.unwrap(run.outsider().getClass());
    update(inner, "DELETE FROM items WHERE id > 1");
    run.noteQuery(connection, ALL_ITEMS);
    connection.rollback();
    run.noteCommitted("items");
  }
}
