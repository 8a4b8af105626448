package dev.jdbcgovernor.testing;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the PostgreSQL that the tests run. It is the installed one, unless there is none or
 * {@code -Dpostgres.version} is given. Then it is the one that Maven has put on the class path.
 */
final class PostgresPrograms {
  static final @Nullable String WANTED_VERSION = System.getProperty("postgres.version");

  private static final List<String> ARCHIVES =
      List.of(
          "postgres-linux-x86_64.txz",
          "postgres-linux-arm_64.txz",
          "postgres-darwin-x86_64.txz",
          "postgres-darwin-arm_64.txz");
  private static final Lazy<Path> INITDB = new Lazy<>(PostgresPrograms::findInitdb);

  private PostgresPrograms() {}

  static Path get(String program) {
    return INITDB.get().resolveSibling(program);
  }

  private static Path findInitdb() throws IOException {
    boolean fromMaven = WANTED_VERSION != null || Binaries.lookUp("initdb").isEmpty();
    Optional<Path> unpacked = fromMaven ? unpack() : Optional.empty();
    // The real path leads to the directory that also holds the server of the same version.
    return unpacked.isPresent()
        ? unpacked.get()
        : Binaries.find("initdb", "postgresql").toRealPath();
  }

  /** Not under {@code target}, because root runs the server as a user who may not get there. */
  private static Optional<Path> unpack() throws IOException {
    for (String name : ARCHIVES) {
      try (InputStream archive = PostgresPrograms.class.getResourceAsStream("/" + name)) {
        if (archive != null) {
          ServerHome home = ServerHome.create("postgresql-programs");
          try (OutputStream copy = Files.newOutputStream(home.write(name, ""))) {
            archive.transferTo(copy);
          }
          home.run(Path.of("tar"), "-xf", name);
          return Optional.of(home.resolve("bin/initdb"));
        }
      }
    }
    return Optional.empty();
  }
}
