package dev.jdbcgovernor.testing;

import static java.util.Comparator.comparing;

import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.opentest4j.TestAbortedException;

/** Finds installed programs, also where packages keep them off the PATH. */
final class Binaries {
  private Binaries() {}

  /** Skips the calling test if the program is missing, or fails it if {@code CI=true}. */
  static Path find(String program, String debianPackage) throws IOException {
    return lookUp(program).orElseThrow(() -> missing(program, debianPackage));
  }

  /** What to throw to skip the calling test, or to fail it if {@code CI=true}. */
  static RuntimeException missing(String program, String debianPackage) {
    String message = program + " was not found: install the package " + debianPackage;
    if (Matrix.isWhole()) {
      return new IllegalStateException(message + " (with CI=true no test is skipped)");
    }
    return new TestAbortedException(message);
  }

  static Optional<Path> lookUp(String program) throws IOException {
    return directories().stream()
        .map(directory -> directory.resolve(program).toAbsolutePath())
        .filter(candidate -> Files.isRegularFile(candidate) && Files.isExecutable(candidate))
        .findFirst();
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
