package dev.jdbcgovernor.support;

import static dev.jdbcgovernor.testing.Engine.H2;

import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A database with the tables {@code items}, {@code orders} and {@code notes}, of 20 rows each. */
public final class Shop implements AutoCloseable {
  public static final int ROWS = 20;
  private static final List<String> TABLES = List.of("items", "orders", "notes");

  private final Engine engine;
  private TestDatabase owner;
  private TestDatabase guest;
  private Connection admin;
  private Barrier barrier;

  public Shop(Engine engine) {
    this.engine = engine;
  }

  /** Creates the database at first use, and later puts its rows back as they were. */
  public void reset() throws SQLException {
    if (owner == null) {
      create();
    }
    String rows =
        IntStream.rangeClosed(1, ROWS)
            .mapToObj(id -> "(" + id + ", 0)")
            .collect(Collectors.joining(", "));
    for (String table : TABLES) {
      ShopSql.run(admin, "DELETE FROM " + table);
      ShopSql.run(admin, "INSERT INTO " + table + " (id, n) VALUES " + rows);
    }
  }

  public Engine engine() {
    return engine;
  }

  public TestDatabase owner() {
    return owner;
  }

  /** A user who cannot see other sessions, where the database can hide them. */
  public TestDatabase guest() throws SQLException {
    if (guest == null) {
      guest = owner.asNewUser();
    }
    return guest;
  }

  /** A bare connection in auto-commit. */
  public Connection admin() {
    return admin;
  }

  public Barrier barrier() {
    return barrier;
  }

  @Override
  public void close() throws SQLException {
    if (owner != null) {
      admin.close();
      owner.close();
    }
  }

  private void create() throws SQLException {
    owner = engine.create();
    admin = owner.connectAsAdmin();
    owner.execute(
        TABLES.stream()
            .map(table -> "CREATE TABLE " + table + " (id INT PRIMARY KEY, n BIGINT)")
            .toArray(String[]::new));
    owner.execute(procedure());
    if (engine == H2) {
      // Its default of two seconds would end a hang before a test saw it.
      owner.execute("SET DEFAULT_LOCK_TIMEOUT 30000");
    }
    barrier = Barrier.install(owner, admin);
  }

  private String procedure() {
    String body = "UPDATE items SET n = n + 1 WHERE id = 1";
    return switch (engine) {
      case H2 -> "CREATE ALIAS bump FOR 'java.lang.Thread.onSpinWait'";
      case SQLITE, DUCKDB -> throw new IllegalArgumentException("A limited engine");
      case HSQLDB -> "CREATE PROCEDURE bump() MODIFIES SQL DATA " + body;
      case POSTGRESQL, PGBOUNCER -> "CREATE PROCEDURE bump() LANGUAGE sql AS '" + body + "'";
      case MARIADB, MYSQL_CONNECTOR, MYSQL -> "CREATE PROCEDURE bump() " + body;
    };
  }
}
