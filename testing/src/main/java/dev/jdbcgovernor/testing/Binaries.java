package dev.jdbcgovernor.testing;

import static java.util.Comparator.comparing;

import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Assumptions;

/** Finds installed programs, also where packages keep them off the PATH. */
final class Binaries {
  private Binaries() {}

  /** Skips the calling test if the program is missing, or fails it if {@code CI=true}. */
  static Path find(String program, String debianPackage) throws IOException {
    for (Path directory : directories()) {
      Path candidate = directory.resolve(program);
      if (Files.isRegularFile(candidate) && Files.isExecutable(candidate)) {
        return candidate.toAbsolutePath();
      }
    }
    String message = program + " was not found: install the package " + debianPackage;
    if (Matrix.isWhole()) {
      throw new IllegalStateException(message + " (with CI=true no test is skipped)");
    }
    return Assumptions.abort(message);
  }

  private static List<Path> directories() throws IOException {
    List<Path> directories = new ArrayList<>();
    for (String entry : System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1)) {
      if (!entry.isEmpty()) {
        directories.add(Path.of(entry));
      }
    }
    directories.add(Path.of("/usr/sbin"));
    directories.addAll(newestFirst(Path.of("/usr/lib/postgresql"), "*"));
    for (String homebrew : List.of("/opt/homebrew", "/usr/local", "/home/linuxbrew/.linuxbrew")) {
      directories.addAll(newestFirst(Path.of(homebrew, "opt"), "{postgresql,mariadb,pgbouncer}*"));
    }
    return directories;
  }

  /** The {@code bin} directory of each installation under {@code parent}. */
  private static List<Path> newestFirst(Path parent, String glob) throws IOException {
    List<Path> found = new ArrayList<>();
    if (Files.isDirectory(parent)) {
      try (DirectoryStream<Path> installations = Files.newDirectoryStream(parent, glob)) {
        installations.forEach(installation -> found.add(installation.resolve("bin")));
      }
    }
    found.sort(comparing(Path::toString).reversed());
    return found;
  }
}
