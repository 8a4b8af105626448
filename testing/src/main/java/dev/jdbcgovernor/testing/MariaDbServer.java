package dev.jdbcgovernor.testing;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** A MariaDB server that trades durability for speed. */
final class MariaDbServer implements Server {
  private static final int UNKNOWN_THREAD = 1094;

  private final Login admin = Login.withRandomPassword("admin");
  private final int port;

  private MariaDbServer(int port) {
    this.port = port;
  }

  static MariaDbServer start() throws IOException {
    Path installer = Binaries.find("mariadb-install-db", "mariadb-server");
    Path program = Binaries.find("mariadbd", "mariadb-server");
    ServerHome home = ServerHome.create("mariadb");
    MariaDbServer server = new MariaDbServer(home.port());
    Path options =
        home.write(
            "my.cnf",
            """
            [mariadbd]
            datadir = %s
            tmpdir = %s
            socket = mariadb.sock
            bind-address = 127.0.0.1
            port = %d
            skip-name-resolve
            max-connections = 200
            max-allowed-packet = 64M
            character-set-server = utf8mb4
            innodb-log-file-size = 32M
            innodb-flush-log-at-trx-commit = 0
            innodb-doublewrite = 0
            debug-no-sync
            """
                .formatted(home.resolve("data"), home.resolve(""), home.port()));
    Path firstUser =
        home.write(
            "admin.sql",
            "%s;\nGRANT ALL ON *.* TO %s WITH GRANT OPTION;\n"
                .formatted(createUser(server.admin), server.admin.user()));
    home.run(installer, "--defaults-file=" + options, "--skip-test-db");
    home.serve(
        "KILL",
        () -> server.admin.execute(server.url("")),
        program,
        "--defaults-file=" + options,
        "--init-file=" + firstUser);
    return server;
  }

  @Override
  public String url(String database) {
    return "jdbc:mariadb://127.0.0.1:" + port + "/" + database + "?sslMode=disable";
  }

  String connectorJUrl(String database) {
    return "jdbc:mysql://127.0.0.1:" + port + "/" + database + "?sslMode=DISABLED";
  }

  @Override
  public Login admin(Login owner) {
    return admin;
  }

  @Override
  public void createDatabase(String database, Login owner) throws SQLException {
    admin.execute(
        url(""),
        "CREATE DATABASE " + database,
        createUser(owner),
        "GRANT ALL ON %s.* TO %s".formatted(database, owner.user()),
        "GRANT PROCESS ON *.* TO " + owner.user());
  }

  @Override
  public void createGuest(String database, Login owner, Login guest) throws SQLException {
    String grants =
        """
        SELECT CONCAT('GRANT SELECT, INSERT, UPDATE, DELETE ON `', table_name, '` TO %s')
        FROM information_schema.tables WHERE table_schema = DATABASE()
        """
            .formatted(guest.user());
    String url = url(database);
    // Some right on the database itself lets the guest connect even while it has no table.
    admin.execute(
        url, createUser(guest), "GRANT SHOW VIEW ON %s.* TO %s".formatted(database, guest.user()));
    admin.execute(url, admin.query(url, grants).toArray(String[]::new));
  }

  @Override
  public void dropDatabase(String database, Login owner, List<Login> guests) throws SQLException {
    try (Connection connection = admin.connect(url(""));
        Statement statement = connection.createStatement()) {
      statement.execute("DROP USER " + owner.user());
      for (Login guest : guests) {
        statement.execute("DROP USER " + guest.user());
      }
      String sessions =
          "SELECT id FROM information_schema.processlist WHERE db = '%1$s' OR user RLIKE '^%1$s_'";
      for (String id : admin.query(url(""), sessions.formatted(database))) {
        kill(statement, id);
      }
      statement.execute("DROP DATABASE " + database);
    }
  }

  private static void kill(Statement statement, String sessionId) throws SQLException {
    try {
      statement.execute("KILL " + sessionId);
    } catch (SQLException e) {
      boolean endedByItself = e.getErrorCode() == UNKNOWN_THREAD;
      if (!endedByItself) {
        throw e;
      }
    }
  }

  private static String createUser(Login login) {
    return "CREATE USER %s IDENTIFIED BY '%s'".formatted(login.user(), login.password());
  }
}
