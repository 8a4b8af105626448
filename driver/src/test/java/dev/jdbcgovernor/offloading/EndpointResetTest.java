package dev.jdbcgovernor.offloading;

import static dev.jdbcgovernor.offloading.App.beginReadOnly;
import static dev.jdbcgovernor.offloading.App.stateOf;
import static dev.jdbcgovernor.offloading.App.value;
import static dev.jdbcgovernor.testing.Engine.MARIADB;
import static dev.jdbcgovernor.testing.Engine.MYSQL_CONNECTOR;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.jdbcgovernor.GovernedDataSource;
import dev.jdbcgovernor.internal.util.Reflection;
import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.TestDatabase;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * What a view or a trigger leaves in a session on the endpoint reaches nobody else. The endpoint is
 * the same database, with one connection; the closed queue shows that a statement was offloaded.
 */
class EndpointResetTest {
  private static final String STATE = "SELECT state FROM session_state, orders";
  private static final String SESSION_ID = "SELECT session FROM session_state, orders";
  private static final String CHANGE = "SELECT changed FROM changing, orders";
  private static final String WRITE = "INSERT INTO notes VALUES (1)";
  private static final String LOCKS =
      "SELECT count(*) FROM pg_locks, pg_database d WHERE locktype = 'advisory' AND database = d.oid AND datname = current_database()";

  private static TestDatabase postgres(Engine engine) throws SQLException {
    TestDatabase database = engine.create();
    database.execute(
        """
        CREATE TABLE orders AS SELECT 1 AS id;
        CREATE TABLE notes (id int CHECK (id > 0));
        CREATE FUNCTION change() RETURNS int LANGUAGE plpgsql AS $$ BEGIN
          SET app.tenant = 'a'; SET work_mem = '77MB'; SET search_path = public, pg_temp;
          PERFORM pg_advisory_lock(9); RETURN 1; END $$;
        CREATE VIEW changing AS SELECT change() AS changed;
        CREATE FUNCTION on_note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
          PERFORM change(); CREATE TEMP TABLE leftover (id int); RETURN NEW; END $$;
        CREATE TRIGGER on_note BEFORE INSERT ON notes FOR EACH ROW EXECUTE FUNCTION on_note();
        CREATE VIEW session_state AS SELECT pg_backend_pid() AS session, concat_ws('|',
          nullif(current_setting('app.tenant', true), ''), current_setting('work_mem'),
          current_setting('search_path'), current_setting('application_name'),
          current_setting('TimeZone'), current_setting('default_transaction_isolation'),
          to_regclass('leftover')) AS state;
        CREATE VIEW prepared AS SELECT max(generic_plans + custom_plans) AS runs
          FROM pg_prepared_statements WHERE statement LIKE '%orders%'""");
    return database;
  }

  private static App.Builder app(TestDatabase database) {
    return new App.Builder(App.Way.WRAPPED_POOL, database, database.url())
        .writable()
        .closedQueue()
        .endpointPoolSize(1);
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "PGBOUNCER"})
  void postgresKeepsNothingOfAReadATransactionOrAWrite(Engine engine) throws Exception {
    try (TestDatabase database = postgres(engine);
        App app = app(database).start();
        Connection bare = database.connect()) {
      String fresh = value(app.connect(), STATE);
      String session = value(app.connect(), SESSION_ID);
      for (Use use : Use.values()) {
        try (Connection connection = app.connect();
            Statement statement = connection.createStatement()) {
          use.on(connection, statement);
          // Behind PgBouncer, another client may get the server's session from now on.
          assertThat(value(bare, STATE)).as("%s", use).isEqualTo(fresh);
        }
        assertThat(value(app.connect(), STATE)).as("%s", use).isEqualTo(fresh);
        assertThat(value(bare, LOCKS)).as("%s", use).isEqualTo("0");
      }
      assertThat(value(bare, "SELECT count(*) FROM notes")).isEqualTo("1");
      if (engine == Engine.POSTGRESQL) {
        assertThat(value(app.connect(), SESSION_ID)).isEqualTo(session);
      }
    }
  }

  private enum Use {
    READ,
    FAILED_READ,
    TRANSACTION,
    WRITE,
    FAILED_WRITE;

    void on(Connection connection, Statement statement) throws SQLException {
      switch (this) {
        case READ -> statement.execute(CHANGE);
        case FAILED_READ ->
            assertThat(stateOf(() -> statement.execute("SELECT changed / 0 FROM changing, orders")))
                .isEqualTo("22012");
        case TRANSACTION -> {
          beginReadOnly(connection);
          statement.execute(CHANGE);
          assertThat(value(connection, STATE)).startsWith("a|77MB");
          connection.commit();
        }
        case WRITE -> statement.execute(EndpointResetTest.WRITE);
        case FAILED_WRITE ->
            assertThat(stateOf(() -> statement.execute("INSERT INTO notes VALUES (0)")))
                .isEqualTo("23514");
      }
    }
  }

  @Test
  void serverPreparedStatementsAndThePoolsSchemaOutliveAReset() throws Exception {
    try (TestDatabase database = postgres(Engine.POSTGRESQL);
        App app = app(database).pool(config -> config.setSchema("public")).start();
        PreparedStatement state = app.connect().prepareStatement(STATE)) {
      String fresh = value(state);
      for (int i = 0; i < 8; i++) {
        Sql.run(state.getConnection(), WRITE);
        assertThat(value(state)).isEqualTo(fresh).contains("|public|");
      }
      assertThat(Integer.parseInt(value(app.connect(), "SELECT runs FROM prepared, orders")))
          .isGreaterThan(1);
    }
  }

  @Test
  void thePoolsInitSqlHoldsForEveryUser() throws Exception {
    try (TestDatabase database = postgres(Engine.POSTGRESQL);
        App app =
            app(database)
                .pool(config -> config.setConnectionInitSql("SET app.tenant = 'own'"))
                .start()) {
      Sql.run(app.connect(), CHANGE);
      assertThat(value(app.connect(), STATE)).startsWith("own|");
      Sql.run(app.connect(), WRITE);
      assertThat(value(app.connect(), STATE)).startsWith("own|");
    }
  }

  @Test
  void aPoolThatServesAsTheEndpointKeepsItsSetUpAndGetsNoChangedSessionBack() throws Exception {
    try (TestDatabase database = postgres(Engine.POSTGRESQL)) {
      HikariConfig config = WayIn.poolConfig(database);
      config.setMaximumPoolSize(1);
      config.setConnectionInitSql("SET app.tenant = 'own'");
      try (HikariDataSource endpoint = new HikariDataSource(config);
          GovernedDataSource governed =
              GovernedDataSource.builder(new HikariDataSource(WayIn.poolConfig(database)))
                  .rules(
                      WayIn.writeRules("queues: {default_queue: {computing_resource: serverless}}"))
                  .serverless(asUnknownPool(endpoint))
                  .serverlessWritable(true)
                  .build();
          Connection connection = governed.getConnection()) {
        Sql.run(connection, WRITE);
        assertThat(value(connection, STATE)).startsWith("own|");
      }
    }
  }

  private static DataSource asUnknownPool(DataSource pool) {
    return Reflection.proxy(
        DataSource.class,
        (method, arguments) ->
            switch (method.getName()) {
              case "isWrapperFor" -> false;
              case "unwrap" -> throw new SQLException("It wraps nothing");
              default -> Reflection.invoke(pool, method, arguments);
            });
  }

  @Test
  void aHiddenWriteIsNotLostWhereTheDriverIgnoresReadOnly() throws Exception {
    try (TestDatabase database = postgres(Engine.POSTGRESQL)) {
      database.execute(
          "CREATE FUNCTION note() RETURNS int LANGUAGE sql AS '" + WRITE + " RETURNING id'",
          "CREATE VIEW noting AS SELECT note()");
      String endpoint = database.urlWith(database.url(), "readOnlyMode", "ignore");
      try (App app = new App.Builder(App.Way.PREFIX, database, endpoint).start()) {
        Sql.run(app.connect(), "SELECT note FROM noting, orders");
        assertThat(value(app.connect(), "SELECT count(*) FROM notes")).isEqualTo("1");
        assertThat(app.whyLocal()).contains("25006");
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MARIADB", "MYSQL_CONNECTOR", "H2"})
  void aSessionIsKeptUntilItHasChanged(Engine engine) throws Exception {
    try (TestDatabase database = engine.create()) {
      database.execute("CREATE TABLE orders (id int)", "INSERT INTO orders VALUES (1)");
      if (engine == MARIADB || engine == MYSQL_CONNECTOR) {
        database.execute(
            "CREATE TABLE notes (id int AUTO_INCREMENT PRIMARY KEY)",
            "CREATE TRIGGER on_note BEFORE INSERT ON notes FOR EACH ROW SET SESSION div_precision_increment = 9",
            "CREATE FUNCTION change_it() RETURNS int RETURN (@tenant := 7) + GET_LOCK(DATABASE(), 0)",
            "CREATE FUNCTION state() RETURNS text RETURN CONCAT_WS('|', @tenant, @@div_precision_increment)",
            "CREATE VIEW changing AS SELECT change_it() AS changed",
            "CREATE VIEW session_state AS SELECT CONNECTION_ID() AS session, state() AS state");
      } else {
        database.execute(
            "CREATE TABLE notes (id int CHECK SET(@tenant, 8) > 0)",
            "CREATE VIEW changing AS SELECT SET(@tenant, 7) AS changed",
            "CREATE VIEW session_state AS SELECT SESSION_ID() AS session, CONCAT(@tenant, RAND() > 2) AS state");
      }
      try (App app = app(database).start();
          Connection connection = app.connect()) {
        String session = value(connection, SESSION_ID);
        String fresh = value(connection, STATE);
        beginReadOnly(connection).setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
        assertThat(value(connection, SESSION_ID)).isEqualTo(session);
        connection.commit();
        assertThat(value(app.connect(), SESSION_ID)).isEqualTo(session);
        for (String change : new String[] {CHANGE, WRITE}) {
          Sql.run(app.connect(), change);
          assertThat(value(app.connect(), STATE)).as(change).isEqualTo(fresh);
        }
      }
    }
  }

  @Test
  void mariaDbKeepsNoLockKeyOrTemporaryTable() throws Exception {
    try (TestDatabase database = MARIADB.create()) {
      database.execute(
          "CREATE TABLE orders (id int)",
          "INSERT INTO orders VALUES (1)",
          "CREATE TABLE notes (id int AUTO_INCREMENT PRIMARY KEY)",
          "CREATE TRIGGER on_update BEFORE UPDATE ON notes FOR EACH ROW CREATE TEMPORARY TABLE leftover (id int)",
          "CREATE VIEW changing AS SELECT GET_LOCK(DATABASE(), 0) AS changed",
          "CREATE VIEW session_state AS SELECT CONNECTION_ID() AS session, CONCAT(IS_FREE_LOCK(DATABASE()), LAST_INSERT_ID()) AS state");
      try (App app = app(database).start();
          Connection connection = app.connect()) {
        String session = value(connection, SESSION_ID);
        Sql.run(connection, CHANGE);
        Sql.run(connection, "INSERT INTO notes VALUES (NULL)");
        assertThat(value(connection, STATE)).isEqualTo("10");
        assertThat(value(connection, SESSION_ID)).isEqualTo(session);
        Sql.run(connection, "UPDATE notes SET id = 2");
        assertThat(value(connection, SESSION_ID)).isNotEqualTo(session);
      }
    }
  }

  @Test
  void anUnknownDatabasesSessionIsUsedOnce() throws Exception {
    try (TestDatabase database = Engine.HSQLDB.create()) {
      database.execute(
          "CREATE TABLE orders (id int)",
          "INSERT INTO orders VALUES (1)",
          "CREATE VIEW session_state (session) AS VALUES (SESSION_ID())");
      try (App app = app(database).start();
          Connection connection = app.connect()) {
        assertThat(value(connection, SESSION_ID)).isNotEqualTo(value(connection, SESSION_ID));
      }
    }
  }
}
