package dev.jdbcgovernor.transparency;

import static dev.jdbcgovernor.testing.Engine.H2;
import static dev.jdbcgovernor.testing.Engine.HSQLDB;
import static dev.jdbcgovernor.testing.Engine.MARIADB;
import static dev.jdbcgovernor.testing.Engine.MYSQL_CONNECTOR;
import static dev.jdbcgovernor.testing.Engine.PGBOUNCER;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static dev.jdbcgovernor.transparency.Schema.ALL_ITEMS;

import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.Locale;
import java.util.function.UnaryOperator;

class CallableTest {
  @Scenario(except = HSQLDB)
  void functionResult(Run run) throws Exception {
    try (CallableStatement call = run.connect().prepareCall("{? = call negated(?)}")) {
      call.registerOutParameter(1, Types.INTEGER);
      call.setInt(2, 7);
      call.execute();
      run.note("result", call.getInt(1));
      call.setNull(2, Types.INTEGER);
      call.execute();
      run.note("of null", call.getObject(1));
      run.note("was null", call.wasNull());
    }
  }

  @Scenario(except = H2)
  void outParameter(Run run) throws Exception {
    try (CallableStatement call = run.connect().prepareCall("{call twice(?, ?)}")) {
      call.setInt(1, 21);
      call.registerOutParameter(2, Types.INTEGER);
      run.note("has rows", call.execute());
      run.note("out", call.getInt(2));
      run.noteOutcome("not an out parameter", () -> call.getInt(1));
    }
  }

  @Scenario(on = {MARIADB, MYSQL_CONNECTOR, HSQLDB})
  void namedParameters(Run run) throws Exception {
    UnaryOperator<String> name = n -> run.engine() == HSQLDB ? n.toUpperCase(Locale.ROOT) : n;
    try (CallableStatement call = run.connect().prepareCall("{call twice(?, ?)}")) {
      call.setInt(name.apply("n"), 4);
      call.registerOutParameter(name.apply("doubled"), Types.INTEGER);
      call.execute();
      run.note("out", call.getInt(name.apply("doubled")));
    }
  }

  @Scenario(on = {POSTGRESQL, PGBOUNCER})
  void refcursorAsOutParameter(Run run) throws Exception {
    Connection connection = run.connect();
    connection.setAutoCommit(false);
    try (CallableStatement call = connection.prepareCall("{? = call item_cursor()}")) {
      call.registerOutParameter(1, Types.REF_CURSOR);
      call.execute();
      Object cursor = call.getObject(1);
      run.note("same each time", call.getObject(1) == cursor);
      noteCursor(run, connection, call.getObject(1, ResultSet.class));
    }
  }

  @Scenario(on = {POSTGRESQL, PGBOUNCER})
  void refcursorAsColumn(Run run) throws Exception {
    Connection connection = run.connect();
    connection.setAutoCommit(false);
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("SELECT item_cursor()")) {
      row.next();
      noteCursor(run, connection, (ResultSet) row.getObject(1));
    }
  }

  private static void noteCursor(Run run, Connection connection, ResultSet cursor)
      throws SQLException {
    // HikariCP itself lets the inner connection out here, which is nothing to imitate.
    if (!run.pooled()) {
      run.note("leads back", cursor.getStatement().getConnection() == connection);
    }
    run.note("rows", cursor);
  }

  @Scenario(on = {MARIADB, MYSQL_CONNECTOR, HSQLDB})
  void procedureWithTwoResults(Run run) throws Exception {
    try (CallableStatement call = run.connect().prepareCall("{call two_results()}")) {
      noteAllResults(run, call, call.execute());
    }
  }

  @Scenario(on = {POSTGRESQL, PGBOUNCER, H2, HSQLDB})
  void severalStatementsInOneString(Run run) throws Exception {
    String sql = "SELECT id FROM one_row; UPDATE items SET qty = 0 WHERE id < 3; " + ALL_ITEMS;
    try (Statement statement = run.connect().createStatement()) {
      noteAllResults(run, statement, statement.execute(sql));
    }
    run.noteCommitted("items");
  }

  @Scenario(on = {POSTGRESQL, PGBOUNCER})
  void earlierResultKeptOpen(Run run) throws Exception {
    try (Statement statement = run.connect().createStatement()) {
      statement.execute("SELECT id FROM one_row; " + ALL_ITEMS);
      ResultSet first = statement.getResultSet();
      run.note("more", statement.getMoreResults(Statement.KEEP_CURRENT_RESULT));
      run.note("second", statement.getResultSet());
      run.note("first", first);
    }
  }

  private static void noteAllResults(Run run, Statement statement, boolean firstHasRows)
      throws SQLException {
    for (boolean hasRows = firstHasRows; ; hasRows = statement.getMoreResults()) {
      if (hasRows) {
        run.note("rows", statement.getResultSet());
      } else {
        int count = statement.getUpdateCount();
        run.note("count", count);
        if (count == -1) {
          return;
        }
      }
    }
  }
}
