package dev.jdbcgovernor.testing;

import java.io.IOException;
import java.nio.file.Path;

/** PgBouncer in transaction mode, in front of every database of one cluster. */
final class PgBouncer {
  private static final String CONFIGURATION =
      """
      [databases]
      * = host=127.0.0.1 port=%d auth_user=%s

      [pgbouncer]
      listen_addr = 127.0.0.1
      listen_port = %d
      unix_socket_dir =
      auth_type = scram-sha-256
      auth_file = %s
      pool_mode = transaction
      default_pool_size = 100
      max_client_conn = 500
      ignore_startup_parameters = extra_float_digits
      log_connections = 0
      log_disconnections = 0
      """;

  private final int port;

  private PgBouncer(int port) {
    this.port = port;
  }

  static PgBouncer start(PostgresServer postgres) throws IOException {
    Path program = Binaries.find("pgbouncer", "pgbouncer");
    ServerHome home = ServerHome.create("pgbouncer");
    PgBouncer bouncer = new PgBouncer(home.port());
    // PgBouncer looks all other users up in the cluster, as this one.
    Login admin = postgres.superuser();
    Path users = home.write("users", "\"%s\" \"%s\"\n".formatted(admin.user(), admin.password()));
    Path configuration =
        home.write(
            "pgbouncer.ini",
            CONFIGURATION.formatted(postgres.port(), admin.user(), home.port(), users));
    home.serve(
        "KILL", () -> admin.execute(bouncer.url("postgres")), program, configuration.toString());
    return bouncer;
  }

  /**
   * A named prepared statement would not follow its client to the next server connection. With an
   * assumed version, pgjdbc names the application as it logs in. Otherwise that name would depend
   * on which server connection the client meets first.
   */
  String url(String database) {
    return "jdbc:postgresql://127.0.0.1:%d/%s?prepareThreshold=0&assumeMinServerVersion=12"
        .formatted(port, database);
  }
}
