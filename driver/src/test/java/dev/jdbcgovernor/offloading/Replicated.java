package dev.jdbcgovernor.offloading;

import static dev.jdbcgovernor.offloading.App.value;

import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.Poll;
import dev.jdbcgovernor.testing.PostgresReplica;
import dev.jdbcgovernor.testing.TestDatabase;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A test class's database, on the primary and its replica. */
final class Replicated implements BeforeAllCallback, AfterAllCallback {
  static final String REPLICA = "replica";
  static final String PRIMARY = "primary";

  /** A statement of the queue "reports" that answers where it ran. */
  static final String WHERE = "SELECT place() FROM orders WHERE id = 1";

  /** The same, but it stays at work while its server's gate is closed. */
  static final String GATED = "SELECT place(), gate() FROM orders WHERE id = 1";

  /** Most functions are declared STABLE, whatever they do, so that their callers are offloaded. */
  private static final String SCHEMA =
      """
      CREATE TABLE orders AS SELECT generate_series(1, 100) AS id;
      ALTER TABLE orders ADD PRIMARY KEY (id);
      CREATE TABLE urgent AS SELECT 1 AS id;
      CREATE TABLE other AS SELECT 1 AS id;
      CREATE TABLE notes (id serial PRIMARY KEY, body text, sender text DEFAULT current_setting('application_name'));
      CREATE SEQUENCE attempts;
      CREATE SCHEMA tenant;
      CREATE TABLE tenant.orders AS SELECT 1 AS id;
      CREATE FUNCTION place() RETURNS text STABLE LANGUAGE sql
        AS $$ SELECT CASE WHEN pg_is_in_recovery() THEN 'replica' ELSE 'primary' END $$;
      CREATE FUNCTION gate() RETURNS int STABLE LANGUAGE plpgsql
        AS $$ BEGIN PERFORM pg_advisory_xact_lock_shared(1); RETURN 1; END $$;
      CREATE FUNCTION attempt() RETURNS bigint STABLE LANGUAGE sql
        AS $$ SELECT nextval('attempts') $$;
      CREATE FUNCTION run(command text) RETURNS int LANGUAGE plpgsql
        AS $$ BEGIN EXECUTE command; RETURN 1; END $$;
      CREATE FUNCTION run_unseen(command text) RETURNS int STABLE LANGUAGE sql
        AS $$ SELECT run(command) $$;
      CREATE FUNCTION take_note() RETURNS int STABLE LANGUAGE sql
        AS $$ SELECT run('INSERT INTO notes (body) VALUES (''hidden'')') $$;
      CREATE FUNCTION warn() RETURNS int STABLE LANGUAGE plpgsql
        AS $$ BEGIN RAISE WARNING 'careful'; RETURN 1; END $$
      """;

  TestDatabase primary;
  PostgresReplica replica;

  @Override
  public void beforeAll(ExtensionContext context) throws Exception {
    primary = Engine.POSTGRESQL.create();
    primary.execute(SCHEMA);
    replica = PostgresReplica.get();
  }

  @Override
  public void afterAll(ExtensionContext context) throws SQLException {
    if (primary != null) {
      primary.close();
    }
  }

  App.Builder app(App.Way way) {
    return new App.Builder(way, primary, replica.url(primary));
  }

  Connection connectToReplica() throws SQLException {
    return DriverManager.getConnection(replica.url(primary), primary.user(), primary.password());
  }

  Gate closeReplicaGate() throws SQLException {
    return new Gate(connectToReplica());
  }

  Gate closePrimaryGate() throws SQLException {
    return new Gate(primary.connect());
  }

  String onPrimary(String query) throws SQLException {
    try (Connection connection = primary.connect()) {
      return value(connection, query);
    }
  }

  /** Holds up every call of {@code gate()} on one server. */
  record Gate(Connection connection) implements AutoCloseable {
    Gate {
      try {
        Sql.run(connection, "SELECT pg_advisory_lock(1)");
      } catch (SQLException e) {
        throw new IllegalStateException(e);
      }
    }

    /** Returns the process ids of those held up. */
    List<String> awaitArrivals(int count) throws SQLException {
      String query =
          "SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND NOT granted"
              + " AND database = (SELECT oid FROM pg_database WHERE datname = current_database())";
      return Poll.until(
          count + " at the gate",
          () -> Sql.column(connection, query),
          pids -> pids.size() == count);
    }

    void open() throws SQLException {
      connection.close();
    }

    @Override
    public void close() throws SQLException {
      open();
    }
  }
}
