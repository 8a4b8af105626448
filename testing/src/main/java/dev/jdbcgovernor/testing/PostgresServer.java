package dev.jdbcgovernor.testing;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** A PostgreSQL cluster that trades durability for speed. */
final class PostgresServer implements Server {
  private final Login admin = Login.withRandomPassword("postgres");
  private final ServerHome home;
  private final Path program;

  private PostgresServer(ServerHome home, Path program) {
    this.home = home;
    this.program = program;
  }

  static PostgresServer start() throws IOException {
    // The real path leads to the directory that also holds the server of the same version.
    Path initdb = Binaries.find("initdb", "postgresql").toRealPath();
    ServerHome home = ServerHome.create("postgresql");
    PostgresServer server = new PostgresServer(home, initdb.resolveSibling("postgres"));
    Path data = home.resolve("data");
    home.run(
        initdb,
        "--pgdata=" + data,
        "--username=" + server.admin.user(),
        "--pwfile=" + home.write("password", Scram.secretOf(server.admin.password())),
        "--auth=scram-sha-256",
        "--encoding=UTF8",
        "--no-locale",
        "--no-sync");
    server.serve();
    return server;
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
  static String[] arguments(ServerHome home) {
    return new String[] {
      "-D" + home.resolve("data"),
      "--port=" + home.port(),
      "--listen_addresses=127.0.0.1",
      "--unix_socket_directories=",
      "--max_connections=200",
      "--fsync=off",
      "--synchronous_commit=off",
      "--full_page_writes=off",
      "--wal_keep_size=256MB",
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
    admin.execute(
        url("postgres"),
        "DROP DATABASE " + database + " WITH (FORCE)",
        "DROP USER " + String.join(", ", users));
  }

  private static String createUser(Login login) {
    return "CREATE USER %s PASSWORD '%s'".formatted(login.user(), Scram.secretOf(login.password()));
  }
}
