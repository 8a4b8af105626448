package dev.jdbcgovernor.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** A streaming hot standby of the cluster that {@link Engine#POSTGRESQL} uses. */
public final class PostgresReplica {
  private static final Lazy<PostgresReplica> SHARED =
      new Lazy<>(() -> copyOf(Engine.postgresServer()));
  private static final long PATIENCE = TimeUnit.SECONDS.toNanos(60);

  private final PostgresServer primary;
  private final ServerHome home;
  private final Path program;
  private boolean running;

  private PostgresReplica(PostgresServer primary, ServerHome home, Path program) {
    this.primary = primary;
    this.home = home;
    this.program = program;
  }

  /** The JVM's one replica, running and with all that has been committed so far. */
  public static PostgresReplica get() throws IOException, SQLException {
    PostgresReplica replica = SHARED.get();
    replica.start();
    replica.catchUp();
    return replica;
  }

  private static PostgresReplica copyOf(PostgresServer primary) throws IOException {
    Path backup = PostgresPrograms.get("pg_basebackup");
    if (!Files.exists(backup)) {
      throw Binaries.missing("pg_basebackup", "postgresql");
    }
    ServerHome home = ServerHome.create("postgresql-replica");
    Login admin = primary.superuser();
    home.run(
        backup,
        "--pgdata=" + home.resolve("data"),
        "--dbname=host=127.0.0.1 port=%d user=%s passfile=%s"
            .formatted(
                primary.port(),
                admin.user(),
                home.writePrivate("passwords", "*:*:*:*:" + admin.password())),
        "--write-recovery-conf",
        "--checkpoint=fast",
        "--no-sync");
    return new PostgresReplica(primary, home, PostgresPrograms.get("postgres"));
  }

  /** The bare driver's URL of a database here. Its users are those of the primary. */
  public String url(TestDatabase database) {
    return url(database.name());
  }

  /** Does nothing if it is running. */
  public synchronized void start() throws IOException {
    if (!running) {
      home.serve(
          "QUIT",
          () -> primary.superuser().execute(url("postgres")),
          program,
          PostgresServer.arguments(home));
      running = true;
    }
  }

  /** Ends it as a crash would, with its sessions in mid-statement. */
  public synchronized void stop() throws IOException {
    home.stop();
    running = false;
  }

  /** Waits until it shows all that the primary has committed. */
  public void catchUp() throws SQLException {
    Login admin = primary.superuser();
    String primaryUrl = primary.url("postgres");
    // Only flushed WAL is sent, and the primary's other commits do not wait for a flush.
    String position =
        admin.query(primaryUrl, "SELECT pg_logical_emit_message(true, '', '')").get(0);
    admin.execute(
        primaryUrl, "SET synchronous_commit = on", "SELECT pg_logical_emit_message(true, '', '')");
    String reached = "SELECT pg_last_wal_replay_lsn() >= '%s'".formatted(position);
    long start = System.nanoTime();
    while (!admin.query(url("postgres"), reached).contains("t")) {
      if (System.nanoTime() - start > PATIENCE) {
        throw new SQLException("The replica did not reach " + position);
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
    }
  }

  private String url(String database) {
    return "jdbc:postgresql://127.0.0.1:" + home.port() + "/" + database;
  }
}
