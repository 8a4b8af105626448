package dev.jdbcgovernor.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** A PostgreSQL cluster that trades durability for speed. */
final class PostgresServer implements Server {
  /**
   * Gives older servers the function with which tests publish their counts of changed rows. There,
   * a session sends its counts after a statement, if it has sent none for half a second.
   */
  private static final String FORCED_FLUSH =
      "CREATE FUNCTION pg_catalog.pg_stat_force_next_flush() RETURNS void LANGUAGE sql AS 'SELECT pg_sleep(0.51)'";

  private final Login admin;
  private final ServerHome home;
  private final Path program;
  private final int major;

  private PostgresServer(Login admin, ServerHome home, Path program, int major) {
    this.admin = admin;
    this.major = major;
    this.home = home;
    this.program = program;
  }

  static PostgresServer start() throws IOException {
    Path initdb = PostgresPrograms.get("initdb");
    ServerHome home = ServerHome.create("postgresql");
    Login admin = Login.withRandomPassword("postgres");
    Path data = home.resolve("data");
    home.run(
        initdb,
        "--pgdata=" + data,
        "--username=" + admin.user(),
        "--pwfile=" + home.write("password", admin.password()),
        "--auth=scram-sha-256",
        "--encoding=UTF8",
        "--no-locale",
        "--no-sync");
    int major = majorVersion(home);
    String wanted = PostgresPrograms.WANTED_VERSION;
    if (wanted != null && !wanted.startsWith(major + ".")) {
      throw new IOException("postgres.version is " + wanted + ", but the server is " + major);
    }
    PostgresServer server =
        new PostgresServer(admin, home, PostgresPrograms.get("postgres"), major);
    server.serve();
    server.prepare();
    return server;
  }

  private void prepare() throws IOException {
    try {
      // The initdb of PostgreSQL 12 would cut this secret short.
      String secret = Scram.secretOf(admin.password());
      admin.execute(url("postgres"), "ALTER USER CURRENT_USER PASSWORD '" + secret + "'");
      if (major < 15) {
        admin.execute(url("template1"), FORCED_FLUSH);
      }
    } catch (SQLException e) {
      throw new IOException("Could not prepare the server", e);
    }
  }

  private static int majorVersion(ServerHome home) throws IOException {
    return Integer.parseInt(Files.readString(home.resolve("data/PG_VERSION")).strip());
  }

  /**
   * Ends every session, by a fast shutdown or as a crash would, and comes back on the same port.
   */
  void restart(boolean crash) throws IOException {
    if (!crash) {
      home.signal("INT");
      home.awaitEnd();
    }
    home.stop();
    serve();
  }

  private void serve() throws IOException {
    home.serve("QUIT", () -> admin.execute(url("postgres")), program, arguments(home));
  }

  /** A standby's limits must be at least its primary's, so both take these. */
  static String[] arguments(ServerHome home) throws IOException {
    return new String[] {
      "-D" + home.resolve("data"),
      "--port=" + home.port(),
      "--listen_addresses=127.0.0.1",
      "--unix_socket_directories=",
      "--max_connections=200",
      "--fsync=off",
      "--synchronous_commit=off",
      "--full_page_writes=off",
      majorVersion(home) < 13 ? "--wal_keep_segments=16" : "--wal_keep_size=256MB",
      "--jit=off"
    };
  }

  int port() {
    return home.port();
  }

  Login superuser() {
    return admin;
  }

  @Override
  public String url(String database) {
    return "jdbc:postgresql://127.0.0.1:" + port() + "/" + database;
  }

  @Override
  public Login admin(Login owner) {
    return admin;
  }

  @Override
  public void createDatabase(String database, Login owner) throws SQLException {
    admin.execute(
        url("postgres"),
        createUser(owner),
        "CREATE DATABASE %s OWNER %s".formatted(database, owner.user()));
  }

  @Override
  public void createGuest(String database, Login owner, Login guest) throws SQLException {
    String url = url(database);
    String schemas =
        """
        SELECT string_agg(quote_ident(nspname), ', ') FROM pg_namespace
        WHERE nspname !~ '^pg_' AND nspname <> 'information_schema'
        """;
    String target = "SCHEMA %s TO %s".formatted(admin.query(url, schemas).get(0), guest.user());
    admin.execute(
        url,
        createUser(guest),
        "GRANT USAGE ON " + target,
        "GRANT USAGE ON ALL SEQUENCES IN " + target,
        "GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN " + target);
  }

  @Override
  public void dropDatabase(String database, Login owner, List<Login> guests) throws SQLException {
    List<String> users = new ArrayList<>(List.of(owner.user()));
    guests.forEach(guest -> users.add(guest.user()));
    // PostgreSQL 12 cannot drop a database by force.
    String drop = "DROP DATABASE " + database;
    List<String> sql =
        new ArrayList<>(
            major >= 13
                ? List.of(drop + " WITH (FORCE)")
                : List.of(
                    "ALTER DATABASE " + database + " ALLOW_CONNECTIONS false",
                    "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '%s'"
                        .formatted(database),
                    drop));
    sql.add("DROP USER " + String.join(", ", users));
    admin.execute(url("postgres"), sql.toArray(String[]::new));
  }

  private static String createUser(Login login) {
    return "CREATE USER %s PASSWORD '%s'".formatted(login.user(), Scram.secretOf(login.password()));
  }
}
