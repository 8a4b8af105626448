package dev.jdbcgovernor.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** An embedded database that lives in files and has no users, as SQLite and DuckDB do. */
final class DatabaseFiles implements Server {
  private final Path directory;
  private final Function<Path, String> urlOfFile;

  private DatabaseFiles(Function<Path, String> urlOfFile) {
    this.urlOfFile = urlOfFile;
    try {
      this.directory = Files.createTempDirectory("governor-database-");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Readers do not block the writer, and a second writer fails at once. */
  static Server sqlite() {
    return new DatabaseFiles(
        file -> "jdbc:sqlite:" + file + "?journal_mode=WAL&synchronous=OFF&busy_timeout=0");
  }

  static Server duckDb() {
    return new DatabaseFiles(file -> "jdbc:duckdb:" + file);
  }

  @Override
  public String url(String database) {
    return urlOfFile.apply(directory.resolve(database));
  }

  @Override
  public Login admin(Login owner) {
    return owner;
  }

  /** The first connection makes the file. */
  @Override
  public void createDatabase(String database, Login owner) throws SQLException {
    owner.execute(url(database));
  }

  @Override
  public void createGuest(String database, Login owner, Login guest) throws SQLException {
    throw new SQLFeatureNotSupportedException("This database has no users");
  }

  @Override
  public void dropDatabase(String database, Login owner, List<Login> guests) throws SQLException {
    try (Stream<Path> files = Files.walk(directory)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.deleteIfExists(file);
      }
    } catch (IOException e) {
      throw new SQLException(e);
    }
  }
}
