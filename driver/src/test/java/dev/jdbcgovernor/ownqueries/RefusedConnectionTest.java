package dev.jdbcgovernor.ownqueries;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.util.Credentials;
import dev.jdbcgovernor.GovernedDataSource;
import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.Poll;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The server gives the governor no connection of its own. */
class RefusedConnectionTest extends Fixture {
  @ParameterizedTest
  @CsvSource({"POSTGRESQL, PREFIX", "POSTGRESQL, WRAPPED_POOL", "MARIADB, PREFIX"})
  void aViewStillCountsAsItsTable(Engine engine, WayIn way) throws SQLException {
    Connection connection = theOnlyConnection(engine, way);

    assertInReports(connection, "SELECT * FROM recent");
  }

  @Test
  void readingTheCatalogLeavesNoTraceInTheSession() throws SQLException {
    Connection connection = theOnlyConnection(Engine.POSTGRESQL, WayIn.PREFIX);
    connection.setAutoCommit(false);

    assertInReports(connection, "SELECT * FROM recent");
    assertThat(sessions("state")).containsExactly("idle");

    Sql.run(connection, "SET LOCAL search_path = public", "INSERT INTO notes VALUES (1)");
    assertInReports(connection, "SELECT * FROM recent");
    assertThat(Sql.column(connection, "SHOW search_path")).containsExactly("public");
    assertThat(asAdmin("SELECT count(*) FROM notes")).containsExactly("0");
    connection.commit();
    assertThat(asAdmin("SELECT count(*) FROM notes")).containsExactly("1");
  }

  @Test
  void uncommittedDdlDoesNotReachTheSharedCache() throws SQLException {
    create(Engine.POSTGRESQL);
    GovernedDataSource dataSource = govern(fullPool(db.url(), 2), RULES);
    runAsAdmin("ALTER ROLE " + db.user() + " CONNECTION LIMIT 2");
    Connection other = keep(dataSource.getConnection());
    Connection connection = keep(dataSource.getConnection());
    connection.setAutoCommit(false);
    Sql.run(other, "SET lock_timeout = '1s'");

    Sql.run(connection, "ALTER VIEW recent RENAME TO gone", "ALTER TABLE notes RENAME TO recent");
    Sql.run(connection, "SELECT * FROM recent");

    assertInReports(other, "SELECT id FROM recent");
  }

  @Test
  void governorExplainSeesTheViewToo() throws SQLException {
    Connection connection = theOnlyConnection(Engine.POSTGRESQL, WayIn.PREFIX);

    assertThat(Sql.explain(connection, "SELECT * FROM recent")).containsValue("reports");
  }

  @Test
  void aBatchSeesTheViewToo() throws SQLException {
    Statement batch = theOnlyConnection(Engine.POSTGRESQL, WayIn.PREFIX).createStatement();
    batch.addBatch("DELETE FROM notes");
    batch.addBatch("INSERT INTO notes SELECT id FROM recent");

    assertThatThrownBy(batch::executeBatch).hasMessageContaining("\"reports\"");
  }

  @Test
  void theGovernorsViewsAreEvaluatedOnTheAskersConnection() throws SQLException {
    Connection connection = theOnlyConnection(Engine.POSTGRESQL, WayIn.PREFIX);

    assertThat(Sql.column(connection, "SELECT count(*) > 0 FROM hologres.hg_query_queues"))
        .containsExactly("t");
  }

  @Test
  void analyzeBorrowsFromThePool() throws SQLException {
    create(Engine.POSTGRESQL);
    GovernedDataSource dataSource = govern(fullPool(db.url(), 2), "statistics: {}");
    runAsAdmin("ALTER ROLE " + db.user() + " CONNECTION LIMIT 2");

    Sql.run(
        keep(dataSource.getConnection()),
        "INSERT INTO notes SELECT generate_series(1, 5000)",
        "SELECT count(*) FROM notes a JOIN notes b USING (id)");

    Poll.within(
        Duration.ofSeconds(15),
        "statistics",
        () -> asAdmin("SELECT attname FROM pg_stats WHERE tablename = 'notes'"),
        columns -> !columns.isEmpty());
  }

  @Test
  void aSubclassOfHikariCpMayProvideTheCredentials() throws SQLException {
    create(Engine.POSTGRESQL);
    HikariDataSource pool =
        new HikariDataSource() {
          @Override
          public Credentials getCredentials() {
            return Credentials.of(db.user(), db.password());
          }
        };
    pool.setJdbcUrl(db.url());
    pool.setUsername(db.user());
    pool.setPassword("expired");
    pool.setMaximumPoolSize(1);

    assertInReports(keep(govern(pool, RULES).getConnection()), "SELECT * FROM recent");
    Poll.within(Duration.ofSeconds(5), "ours", () -> sessions("pid"), all -> all.size() == 2);
  }

  private Connection theOnlyConnection(Engine engine, WayIn way) throws SQLException {
    create(engine);
    runAsAdmin(
        engine.isPostgres()
            ? "ALTER ROLE " + db.user() + " CONNECTION LIMIT 1"
            : "ALTER USER " + db.user() + " WITH MAX_USER_CONNECTIONS 1");
    return keep(keep(way.open(db, RULES)).connect());
  }
}
