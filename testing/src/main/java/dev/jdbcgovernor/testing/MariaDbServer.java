package dev.jdbcgovernor.testing;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Assumptions;

/** A MariaDB or MySQL server that trades durability for speed. */
final class MariaDbServer implements Server {
  static final @Nullable String MYSQLD = System.getenv("MYSQLD");

  private static final int UNKNOWN_THREAD = 1094;

  private final Login admin = Login.withRandomPassword("admin");
  private final int port;
  private final boolean isMySql;

  private MariaDbServer(int port, boolean isMySql) {
    this.port = port;
    this.isMySql = isMySql;
  }

  static MariaDbServer start() throws IOException {
    Path installer = Binaries.find("mariadb-install-db", "mariadb-server");
    Path program = Binaries.find("mariadbd", "mariadb-server");
    ServerHome home = ServerHome.create("mariadb");
    MariaDbServer server = new MariaDbServer(home.port(), false);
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
    home.run(installer, "--defaults-file=" + options, "--skip-test-db");
    server.serve(home, program, options, "");
    return server;
  }

  /** Starts the MySQL server that the environment variable {@code MYSQLD} names. */
  static MariaDbServer startMySql() throws IOException {
    Assumptions.assumeTrue(MYSQLD != null, "Set MYSQLD to the path of MySQL's mysqld");
    Path program = Path.of(Objects.requireNonNull(MYSQLD)).toAbsolutePath();
    ServerHome home = ServerHome.create("mysql");
    MariaDbServer server = new MariaDbServer(home.port(), true);
    Path options =
        home.write(
            "my.cnf",
            """
            [mysqld]
            datadir = %s
            tmpdir = %s
            socket = mysql.sock
            bind-address = 127.0.0.1
            port = %d
            skip-name-resolve
            loose-mysqlx = OFF
            max-connections = 200
            log-bin-trust-function-creators
            sync-binlog = 0
            innodb-flush-log-at-trx-commit = 0
            innodb-flush-method = nosync
            innodb-doublewrite = OFF
            """
                .formatted(home.resolve("data"), home.resolve(""), home.port()));
    home.run(program, "--defaults-file=" + options, "--initialize-insecure");
    // The first user has no password, and so must not stay.
    server.serve(home, program, options, "DROP USER root@localhost;\n");
    return server;
  }

  private void serve(ServerHome home, Path program, Path options, String firstSql)
      throws IOException {
    Path firstUser =
        home.write(
            "admin.sql",
            "%s%s;\nGRANT ALL ON *.* TO %s WITH GRANT OPTION;\n"
                .formatted(firstSql, createUser(admin), admin.user()));
    home.serve(
        "KILL",
        () -> admin.execute(url("")),
        program,
        "--defaults-file=" + options,
        "--init-file=" + firstUser);
  }

  @Override
  public String url(String database) {
    if (isMySql) {
      return connectorJUrl(database) + "&allowPublicKeyRetrieval=true";
    }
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
