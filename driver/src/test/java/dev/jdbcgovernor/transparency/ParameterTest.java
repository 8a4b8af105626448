package dev.jdbcgovernor.transparency;

import static dev.jdbcgovernor.testing.Engine.H2;
import static dev.jdbcgovernor.testing.Engine.HSQLDB;
import static dev.jdbcgovernor.testing.Engine.PGBOUNCER;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static dev.jdbcgovernor.transparency.Schema.ALL_ITEMS;
import static dev.jdbcgovernor.transparency.Schema.ITEM_BY_ID;

import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Connection;
import java.sql.Date;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.Statement;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Map;
import java.util.TimeZone;
import org.postgresql.util.PGobject;

class ParameterTest {
  private static final String INSERT_TIMES =
      "INSERT INTO samples (id, moment, on_day, at_time) VALUES (?, ?, ?, ?)";

  @Scenario
  void scalarTypesAndNulls(Run run) throws Exception {
    String sql = "INSERT INTO samples (id, body, amount, ratio, flag, on_day) VALUES (?,?,?,?,?,?)";
    try (PreparedStatement insert = run.connect().prepareStatement(sql)) {
      insert.setLong(1, 1);
      insert.setString(2, "naïve ☃");
      insert.setBigDecimal(3, new BigDecimal("12.50"));
      insert.setDouble(4, 0.25);
      insert.setBoolean(5, true);
      insert.setObject(6, LocalDate.of(2024, 2, 29));
      run.note("values", insert.executeUpdate());
      insert.setShort(1, (short) 2);
      insert.setString(2, null);
      insert.setObject(3, "7.25", Types.DECIMAL, 2);
      insert.setNull(4, Types.DOUBLE);
      insert.setObject(5, null);
      insert.setDate(6, null);
      run.note("nulls", insert.executeLargeUpdate());
    }
    run.noteCommitted("samples");
  }

  /** Goes past the fifth execution, at which pgjdbc prepares on the server. */
  @Scenario
  void valuesLastUntilReplacedOrCleared(Run run) throws Exception {
    String sql = "SELECT id FROM items WHERE id BETWEEN ? AND ? ORDER BY id";
    try (PreparedStatement query = run.connect().prepareStatement(sql)) {
      query.setInt(1, 99);
      query.setInt(1, 2);
      for (int last = 1; last <= 7; last++) {
        query.setInt(2, last);
        run.note("up to " + last, query.executeQuery());
      }
      query.clearParameters();
      run.noteFailure("cleared", query::executeQuery);
    }
  }

  /** Spring binds this way where a driver does not know a type. */
  @Scenario
  void aCallerFallsBackAfterARejectedValue(Run run) throws Exception {
    try (PreparedStatement query = run.connect().prepareStatement(ITEM_BY_ID)) {
      run.noteAttempt("rejected", () -> query.setObject(1, new Object()));
      query.setInt(1, 2);
      run.note("rows", query.executeQuery());
    }
  }

  @Scenario
  void parameterTypesAskedBeforeTheExecutionStayReadable(Run run) throws Exception {
    try (PreparedStatement query = run.connect().prepareStatement(ITEM_BY_ID)) {
      ParameterMetaData types = query.getParameterMetaData();
      query.setInt(1, 2);
      run.note("rows", query.executeQuery());
      run.note("count", types.getParameterCount());
    }
  }

  @Scenario
  void severalStatementsAreBoundBeforeTheFirstRuns(Run run) throws Exception {
    Connection connection = run.connect();
    try (PreparedStatement first = connection.prepareStatement(ITEM_BY_ID);
        PreparedStatement second = connection.prepareStatement(ITEM_BY_ID);
        Statement plain = connection.createStatement()) {
      first.setInt(1, 1);
      second.setInt(1, 2);
      plain.setMaxRows(3);
      run.note("second", second.executeQuery());
      run.note("first", first.executeQuery());
      run.note("plain", plain.executeQuery(ALL_ITEMS));
    }
  }

  @Scenario
  void clearedBeforeTheFirstExecution(Run run) throws Exception {
    try (PreparedStatement query = run.connect().prepareStatement(ITEM_BY_ID)) {
      query.setInt(1, 1);
      query.clearParameters();
      run.noteFailure("cleared", query::executeQuery);
      query.setInt(1, 2);
      run.note("bound again", query.executeQuery());
    }
  }

  @Scenario
  void badSqlFailsWhereTheDriverNoticesIt(Run run) throws Exception {
    Connection connection = run.connect();
    run.noteFailure(
        "no table",
        () -> {
          try (PreparedStatement query = connection.prepareStatement("SELECT * FROM missing")) {
            run.note("prepared", true);
            query.executeQuery();
          }
        });
    run.noteQuery(connection, ALL_ITEMS);
  }

  @Scenario
  void badIndexLeavesTheStatementUsable(Run run) throws Exception {
    try (PreparedStatement query = run.connect().prepareStatement(ITEM_BY_ID)) {
      run.noteFailure(
          "index 0",
          () -> {
            query.setInt(0, 1);
            run.note("bound", true);
            query.executeQuery();
          });
      query.setInt(1, 3);
      run.note("afterwards", query.executeQuery());
    }
  }

  /** HSQLDB refuses with SQLState 0A000, on which HikariCP evicts the connection. */
  @Scenario(except = HSQLDB)
  void sqlTextOnAPreparedStatement(Run run) throws Exception {
    try (PreparedStatement query = run.connect().prepareStatement(ALL_ITEMS)) {
      run.noteOutcome("other text", () -> query.executeQuery("SELECT id FROM one_row"));
      run.note("own text", query.executeQuery());
    }
  }

  /** Some drivers copy a value when it is bound, and others keep a reference. */
  @Scenario
  void bytesChangedAfterBinding(Run run) throws Exception {
    String sql = "INSERT INTO samples (id, bytes) VALUES (?, ?)";
    for (int id = 1; id <= 2; id++) {
      try (PreparedStatement insert = run.connect().prepareStatement(sql)) {
        byte[] buffer = {1, 2, 3};
        insert.setInt(1, id);
        if (id == 1) {
          insert.setBytes(2, buffer);
        } else {
          insert.setObject(2, buffer);
        }
        Arrays.fill(buffer, (byte) 9);
        insert.executeUpdate();
      }
    }
    run.noteCommitted("samples");
  }

  @Scenario
  @SuppressWarnings("JavaUtilDate") // Its mutability is the point.
  void timesChangedAfterBinding(Run run) throws Exception {
    try (PreparedStatement insert = run.connect().prepareStatement(INSERT_TIMES)) {
      Timestamp moment = Timestamp.valueOf("2024-02-29 12:34:56.123456");
      Date day = Date.valueOf("2024-02-29");
      Time time = Time.valueOf("12:34:56");
      insert.setInt(1, 1);
      insert.setTimestamp(2, moment);
      insert.setObject(3, day);
      insert.setTime(4, time);
      moment.setTime(0);
      day.setTime(0);
      time.setTime(0);
      insert.executeUpdate();
    }
    run.noteCommitted("samples");
  }

  @Scenario
  void calendarChangedAfterBinding(Run run) throws Exception {
    try (PreparedStatement insert = run.connect().prepareStatement(INSERT_TIMES)) {
      Calendar calendar = Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo"));
      insert.setInt(1, 1);
      insert.setTimestamp(2, Timestamp.valueOf("2024-02-29 12:34:56"), calendar);
      insert.setNull(3, Types.DATE);
      insert.setNull(4, Types.TIME);
      calendar.setTimeZone(TimeZone.getTimeZone("America/Lima"));
      insert.executeUpdate();
    }
    run.noteCommitted("samples");
  }

  @Scenario(on = POSTGRESQL)
  void driversOwnValueChangedAfterBinding(Run run) throws Exception {
    try (PreparedStatement query = run.connect().prepareStatement("SELECT ?::text FROM one_row")) {
      PGobject json = new PGobject();
      json.setType("json");
      json.setValue("[1]");
      query.setObject(1, json);
      json.setValue("[2]");
      run.note("bound", query.executeQuery());
    }
  }

  @Scenario(on = {POSTGRESQL, PGBOUNCER, H2})
  void javaArrayChangedAfterBinding(Run run) throws Exception {
    String sql = "SELECT name FROM items WHERE id = ANY(?) ORDER BY id";
    try (PreparedStatement query = run.connect().prepareStatement(sql)) {
      Integer[] ids = {1, 3};
      query.setObject(1, ids);
      ids[0] = 2;
      run.note("rows", query.executeQuery());
    }
  }

  /** Drivers cast an array to their own class, so it must come back as they made it. */
  @Scenario(on = {POSTGRESQL, PGBOUNCER, H2, HSQLDB})
  void sqlArraysGoBackToTheDriver(Run run) throws Exception {
    Connection connection = run.connect();
    Array created = connection.createArrayOf("INTEGER", new Integer[] {1, 3});
    String sql = "SELECT CAST(? AS INTEGER ARRAY) AS ids FROM one_row";
    try (PreparedStatement echo = connection.prepareStatement(sql)) {
      echo.setArray(1, created);
      ResultSet row = echo.executeQuery();
      row.next();
      Array read = row.getArray(1);
      Class<?> driversClass = run.outsider().createArrayOf("INTEGER", new Integer[0]).getClass();
      run.note("created one casts", driversClass.isInstance(created));
      run.note("read one casts", driversClass.isInstance(read));
      run.note("created", created);
      run.note("text", read.toString().replaceAll("^ar\\d+", ""));
      run.note("type", read.getBaseTypeName() + read.getBaseType());
      run.note("slice", read.getArray(2, 1));
      run.note("slice as rows", read.getResultSet(2, 1));
      run.noteOutcome("with a type map", () -> read.getArray(Map.of()));
      run.note("elements", read.getResultSet());
      echo.setArray(1, read);
      run.note("echoed", echo.executeQuery());
    }
  }
}
