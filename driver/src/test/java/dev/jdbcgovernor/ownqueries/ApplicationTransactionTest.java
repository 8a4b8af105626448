package dev.jdbcgovernor.ownqueries;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jdbcgovernor.internal.sql.Dialect;
import dev.jdbcgovernor.internal.util.Reflection;
import dev.jdbcgovernor.internal.vendor.LockInspector.RunningStatement;
import dev.jdbcgovernor.internal.vendor.Vendors;
import dev.jdbcgovernor.internal.vendor.postgres.Postgres;
import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Engine;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A query of ours that fails on the application's connection never aborts its transaction. A
 * PostgreSQL that denies one function stands for a relative that lacks it.
 */
class ApplicationTransactionTest extends Fixture {
  private static final String IN_SESSION_QUERY = "pg_postmaster_start_time()";
  private static final String SET_CONFIG = "SELECT set_config('search_path', 'public', false)";
  private static final String WRITE = "INSERT INTO notes VALUES (1)";
  private static final List<RunningStatement> HOLDER =
      List.of(new RunningStatement(1, List.of(), Dialect.STANDARD));

  @BeforeEach
  void start() throws SQLException {
    create(Engine.POSTGRESQL);
  }

  @ParameterizedTest
  @EnumSource(WayIn.class)
  void aRelativeThatFailsTheSessionQueryIsAnyOtherDatabase(WayIn way) throws SQLException {
    deny(IN_SESSION_QUERY);
    deny("current_schema()");
    Connection connection = keep(keep(way.open(db, RULES)).connect());
    connection.setAutoCommit(false);

    Sql.run(connection, WRITE, SET_CONFIG, WRITE, "RESET ALL", WRITE);
    assertInReports(connection, "SELECT * FROM orders");

    assertCommits(connection, 3);
  }

  @Test
  void askingTheDriverOfARelativeBeginsNoTransaction() throws SQLException {
    deny(IN_SESSION_QUERY);
    Connection connection = keep(db.connect());
    connection.setAutoCommit(false);

    Vendors.describe(Vendors.of(connection), connection);

    assertThat(sessions("state")).containsExactly("idle");
  }

  @Test
  void aConnectionThatIsFirstSeenInsideATransaction() throws SQLException {
    deny(IN_SESSION_QUERY);
    Connection connection = bareInTransaction();

    Vendors.describe(Vendors.of(connection), connection);

    assertCommits(connection, 1);
  }

  @Test
  void aServerThatReportsRedshiftsVersionIsSentNothingInsideATransaction() throws SQLException {
    Connection real = bareInTransaction();
    DatabaseMetaData metaData = real.getMetaData();
    DatabaseMetaData version8 =
        Reflection.proxy(
            DatabaseMetaData.class,
            (method, arguments) ->
                method.getName().equals("getDatabaseMajorVersion")
                    ? (Object) 8
                    : Reflection.invoke(metaData, method, arguments));
    Connection redshift =
        Reflection.proxy(
            Connection.class,
            (method, arguments) ->
                method.getName().equals("getMetaData")
                    ? version8
                    : Reflection.invoke(real, method, arguments));

    Vendors.describe(Vendors.of(redshift), redshift);

    assertThat(sessions("query")).containsExactly(WRITE);
  }

  @ParameterizedTest
  @ValueSource(strings = {SET_CONFIG, "RESET ALL"})
  void theSessionQueryFailsOnlyLater(String change) throws SQLException {
    Connection connection = governedInTransaction();
    deny(IN_SESSION_QUERY);

    // A new lock makes the session notice what has been denied.
    Sql.run(connection, "DELETE FROM orders", change, WRITE);

    assertCommits(connection, 2);
  }

  @Test
  void theCatalogQueryFails() throws SQLException {
    deny("has_schema_privilege(oid, text)");
    Connection connection = governedInTransaction();

    Sql.run(connection, "SELECT * FROM notes", WRITE);
    assertInReports(connection, "SELECT * FROM orders");

    assertCommits(connection, 2);
  }

  @Test
  void theQueriesBeforeAnAnalyzeFail() throws SQLException {
    deny("row_security_active(oid)");
    Connection connection = keep(keep(WayIn.PREFIX.open(db, "statistics: {}")).connect());
    Sql.run(connection, "CREATE TEMP TABLE t AS SELECT generate_series(1, 5000) AS id");
    connection.setAutoCommit(false);

    Sql.run(connection, WRITE, "SELECT count(*) FROM t a JOIN t b USING (id)");
    assertThatThrownBy(() -> Sql.run(connection, "ANALYZE (PREDICATE) t"))
        .isInstanceOf(SQLException.class);

    assertCommits(connection, 1);
  }

  @Test
  void readingTheSearchPathFails() throws SQLException {
    Connection real = bareInTransaction();
    Connection withoutShow =
        Reflection.proxy(
            Connection.class,
            (method, arguments) ->
                method.getName().equals("prepareStatement")
                    ? real.prepareStatement("SHOW no_such_setting")
                    : Reflection.invoke(real, method, arguments));

    assertThatThrownBy(() -> new Postgres().saveSchema(withoutShow))
        .isInstanceOf(SQLException.class);

    assertCommits(real, 1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void askingWhoBlocksFails(boolean transactionWasSeen) throws SQLException {
    deny("pg_blocking_pids(int)");
    Connection connection = bareInTransaction();

    assertThatThrownBy(
            () ->
                new Postgres()
                    .lockInspector()
                    .inspectInPlace(connection, transactionWasSeen, HOLDER, 2))
        .isInstanceOf(SQLException.class);

    assertCommits(connection, 1);
  }

  @Test
  void askingWhoBlocksFailsBeforeItsSavepointIsSet() throws SQLException {
    Connection real = bareInTransaction();
    Connection refusing =
        Reflection.proxy(
            Connection.class,
            (method, arguments) -> {
              if (method.getName().equals("prepareStatement")) {
                throw new SQLException("Refused by a wrapper");
              }
              return Reflection.invoke(real, method, arguments);
            });

    assertThatThrownBy(
            () -> new Postgres().lockInspector().inspectInPlace(refusing, true, HOLDER, 2))
        .isInstanceOf(SQLException.class);

    assertCommits(real, 1);
  }

  private void deny(String function) throws SQLException {
    runAsAdmin("REVOKE EXECUTE ON FUNCTION pg_catalog." + function + " FROM PUBLIC");
  }

  private Connection bareInTransaction() throws SQLException {
    return afterOneWrite(keep(db.connect()));
  }

  private Connection governedInTransaction() throws SQLException {
    return afterOneWrite(keep(keep(WayIn.PREFIX.open(db, RULES)).connect()));
  }

  private static Connection afterOneWrite(Connection connection) throws SQLException {
    connection.setAutoCommit(false);
    Sql.run(connection, WRITE);
    return connection;
  }

  private void assertCommits(Connection connection, int writes) throws SQLException {
    connection.commit();
    assertThat(asAdmin("SELECT count(*) FROM notes")).containsExactly(String.valueOf(writes));
  }
}
