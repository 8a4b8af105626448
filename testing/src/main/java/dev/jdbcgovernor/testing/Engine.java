package dev.jdbcgovernor.testing;

import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicInteger;

/** A database server together with the driver that reaches it. */
public enum Engine {
  /** In memory. The owner is an admin, as ANALYZE requires. */
  H2,
  POSTGRESQL,
  /** PostgreSQL behind PgBouncer in transaction mode. */
  PGBOUNCER,
  MARIADB,
  /** MySQL's Connector/J against MariaDB. */
  MYSQL_CONNECTOR,
  /**
   * MySQL itself, where {@code MYSQLD} names its program. A test runs on it only if it names it.
   */
  MYSQL,
  /** Stands for any driver that the governor does not know. In memory, with MVCC. */
  HSQLDB,
  SQLITE,
  DUCKDB;

  private static final AtomicInteger DATABASES = new AtomicInteger();
  private static final Lazy<PostgresServer> POSTGRES = new Lazy<>(PostgresServer::start);
  private static final Lazy<PgBouncer> BOUNCER = new Lazy<>(() -> PgBouncer.start(POSTGRES.get()));
  private static final Lazy<MariaDbServer> MARIA = new Lazy<>(MariaDbServer::start);
  private static final Lazy<MariaDbServer> MYSQL_SERVER = new Lazy<>(MariaDbServer::startMySql);

  /**
   * Creates an empty database with a unique name, and starts its server if need be. Where the
   * server is not installed the calling test is skipped, or fails if {@code CI=true}.
   */
  public TestDatabase create() throws SQLException {
    Matrix.skipUnlessChosen(this);
    String name = "db" + DATABASES.incrementAndGet();
    return switch (this) {
      case H2 -> on(new EmbeddedH2(), name);
      case HSQLDB -> on(new EmbeddedHsqldb(), name);
      case SQLITE -> on(DatabaseFiles.sqlite(), name);
      case DUCKDB -> on(DatabaseFiles.duckDb(), name);
      case POSTGRESQL -> on(POSTGRES.get(), name);
      case MARIADB -> on(MARIA.get(), name);
      case MYSQL -> on(MYSQL_SERVER.get(), name);
      case PGBOUNCER -> TestDatabase.create(this, POSTGRES.get(), name, BOUNCER.get().url(name));
      case MYSQL_CONNECTOR ->
          TestDatabase.create(this, MARIA.get(), name, MARIA.get().connectorJUrl(name));
    };
  }

  /** Whether the server is PostgreSQL, reached directly or through PgBouncer. */
  public boolean isPostgres() {
    return this == POSTGRESQL || this == PGBOUNCER;
  }

  /** Whether the server has MariaDB's dialect, as MySQL does too. */
  public boolean isMariaDb() {
    return this == MARIADB || this == MYSQL_CONNECTOR || this == MYSQL;
  }

  /** Whether it lacks users, row locks and parts of JDBC. A test runs on it only if it names it. */
  public boolean isLimited() {
    return this == SQLITE || this == DUCKDB;
  }

  static PostgresServer postgresServer() {
    return POSTGRES.get();
  }

  private TestDatabase on(Server server, String name) throws SQLException {
    return TestDatabase.create(this, server, name, server.url(name));
  }
}
