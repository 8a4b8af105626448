package dev.jdbcgovernor.testing;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;

/** PostgreSQL scripts in which the query after a load is slow until its tables are analyzed. */
public enum StaleStatistics {
  NEW_TENANT,
  WIDE_TENANT,
  OPEN_TRANSACTION,
  TEMP_TABLE;

  /** The statements under {@code -- @name}: setup, load, analyze, query or teardown. */
  public List<String> section(String name) {
    String file = "stale-statistics/" + name().toLowerCase(Locale.ROOT).replace('_', '-') + ".sql";
    try (InputStream script = requireNonNull(StaleStatistics.class.getResourceAsStream(file))) {
      return new String(script.readAllBytes(), StandardCharsets.UTF_8)
          .lines()
          .dropWhile(line -> !line.equals("-- @" + name))
          .skip(1)
          .takeWhile(line -> !line.startsWith("-- @"))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The rules that it needs, with ANALYZE through the shipped function or without. */
  public String rules(boolean throughFunction) {
    return "statistics: {analyze_in_transaction: "
        + (this == OPEN_TRANSACTION)
        + (throughFunction ? ", analyze_function: public.governor_analyze}" : "}");
  }

  /** The part of the set-up that only the session which runs the query can do. */
  public static boolean belongsToSession(String sql) {
    return sql.startsWith("CREATE TEMP");
  }

  /** Installs the function of {@code sql/analyze-function.sql} for a role. */
  public static void installFunction(TestDatabase owner, String role) throws SQLException {
    Path folder = Path.of("").toAbsolutePath();
    while (!Files.exists(folder.resolve("sql/analyze-function.sql"))) {
      folder = requireNonNull(folder.getParent(), "Run this inside the project's folder");
    }
    try {
      owner.execute(
          Files.readString(folder.resolve("sql/analyze-function.sql")).replace("app_role", role));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
