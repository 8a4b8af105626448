package dev.jdbcgovernor.testing;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Assumptions;

/** The PostgreSQL extension that plans with indexes which do not exist. */
public final class HypoPg {
  private HypoPg() {}

  /** Where the server lacks it, the calling test is skipped, or fails if {@code CI=true}. */
  public static void install(TestDatabase database) throws SQLException {
    Assumptions.assumeTrue(
        PostgresPrograms.WANTED_VERSION == null, "The servers from Maven have no HypoPG");
    try (Connection admin = database.connectAsAdmin();
        Statement statement = admin.createStatement()) {
      try (ResultSet found =
          statement.executeQuery("SELECT 1 FROM pg_available_extensions WHERE name = 'hypopg'")) {
        if (!found.next()) {
          throw Binaries.missing("HypoPG", "postgresql-<version>-hypopg");
        }
      }
      statement.execute("CREATE EXTENSION hypopg");
    }
  }
}
