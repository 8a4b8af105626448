package dev.jdbcgovernor.internal.rules;

import dev.jdbcgovernor.rules.Rules;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads rules from a YAML file. A file that is missing, empty or wrong is never "no rules". */
public final class RulesFile {
  private static final String FILE = "the rules file";
  private static final String CLASSPATH = "classpath:";
  private static final int MAX_MEBIBYTES = 4;
  private static final int MAX_BYTES = MAX_MEBIBYTES << 20;

  private interface Source {
    InputStream open() throws IOException, InvalidRulesException;
  }

  private RulesFile() {}

  /**
   * Reads and checks a file.
   *
   * @param location a path, or {@code classpath:} and the name of one of the loader's resources
   */
  public static Rules read(String location, ClassLoader loader) throws InvalidRulesException {
    return parse(location, content(location, loader));
  }

  /** Returns the bytes at a location, which is as for {@link #read}. */
  public static byte[] content(String location, ClassLoader loader) throws InvalidRulesException {
    return isOnClassPath(location)
        ? content(location, () -> openResource(location, loader))
        : content(location);
  }

  public static boolean isOnClassPath(String location) {
    return location.startsWith(CLASSPATH);
  }

  /** For a location that {@linkplain #isOnClassPath is on the class path}. */
  public static String resourceName(String location) {
    return location.substring(CLASSPATH.length()).replaceFirst("^/+", "");
  }

  /** Returns the bytes of the file at a path. */
  public static byte[] content(String path) throws InvalidRulesException {
    return content(path, () -> openFile(path));
  }

  /** Checks a file's bytes, and returns their rules. Messages name the {@code location}. */
  public static Rules parse(String location, byte[] content) throws InvalidRulesException {
    try {
      YamlNode root = YamlComposer.compose(EncodedText.decode(content).text()).orElse(null);
      if (root == null || hasOnlyHeadings(root)) {
        throw new ProblemAtLine(1, "the file is empty; to have no rules, write \"queues: {}\"");
      }
      return RulesReader.read(root, FILE);
    } catch (ProblemAtLine e) {
      throw new InvalidRulesException(location, e.line(), String.valueOf(e.getMessage()));
    } catch (IOException e) {
      throw new InvalidRulesException(location, "the file is not valid UTF-8; save it as such", e);
    }
  }

  /** Headings without values are what is left of a file that was cut short or commented out. */
  private static boolean hasOnlyHeadings(YamlNode root) {
    return RulesReader.sections(root, FILE).stream()
        .allMatch(section -> section.value() instanceof YamlNode value && value.isNull());
  }

  private static byte[] content(String location, Source source) throws InvalidRulesException {
    try (InputStream in = source.open()) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new InvalidRulesException(
            location, "the file is larger than the limit of " + MAX_MEBIBYTES + " MiB");
      }
      return bytes;
    } catch (NoSuchFileException e) {
      throw new InvalidRulesException(location, "no such file: " + e.getFile(), e);
    } catch (AccessDeniedException e) {
      throw new InvalidRulesException(location, "no permission to read the file", e);
    } catch (IOException | InvalidPathException e) {
      throw new InvalidRulesException(location, "cannot read the file: " + e.getMessage(), e);
    }
  }

  private static InputStream openResource(String location, ClassLoader loader)
      throws InvalidRulesException {
    InputStream resource = loader.getResourceAsStream(resourceName(location));
    if (resource == null) {
      throw new InvalidRulesException(location, "no such resource on the class path");
    }
    return resource;
  }

  private static InputStream openFile(String location) throws IOException, InvalidRulesException {
    // Absolute, so that a message shows which working directory a relative path was tried in.
    Path path = Path.of(location).toAbsolutePath();
    if (Files.isDirectory(path)) {
      throw new InvalidRulesException(location, path + " is a directory; name the rules file");
    }
    return Files.newInputStream(path);
  }
}
