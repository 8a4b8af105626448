package dev.jdbcgovernor.testing;

import java.io.IOException;
import java.sql.SQLException;

/** A PostgreSQL cluster that nothing else uses, and so may be restarted. It ends with the JVM. */
public final class RestartablePostgres {
  private static final String NAME = "db";

  private final PostgresServer server = PostgresServer.start();
  private final TestDatabase database =
      TestDatabase.create(Engine.POSTGRESQL, server, NAME, server.url(NAME));

  public RestartablePostgres() throws IOException, SQLException {
    // A commit that was acknowledged must outlast a crash.
    database.execute("ALTER DATABASE " + NAME + " SET synchronous_commit = on");
  }

  public TestDatabase database() {
    return database;
  }

  /** Returns once the server accepts connections again. */
  public void restart() throws IOException {
    server.restart(false);
  }

  /** The same, but with no shutdown: the server recovers from its log. */
  public void crash() throws IOException {
    server.restart(true);
  }
}
