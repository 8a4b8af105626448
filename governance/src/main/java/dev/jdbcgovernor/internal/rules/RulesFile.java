package dev.jdbcgovernor.internal.rules;

import dev.jdbcgovernor.rules.Rules;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/** Reads rules from a YAML file. A file that is missing, empty or wrong is never "no rules". */
public final class RulesFile {
  private static final String CLASSPATH = "classpath:";
  private static final int MAX_MEBIBYTES = 4;
  private static final int MAX_BYTES = MAX_MEBIBYTES << 20;

  private RulesFile() {}

  /**
   * Reads and checks a file.
   *
   * @param location a path, or {@code classpath:} and the name of one of the loader's resources
   */
  public static Rules read(String location, ClassLoader loader) throws InvalidRulesException {
    String text = readText(location, loader);
    try {
      return RulesReader.read(YamlComposer.compose(text));
    } catch (ProblemAtLine e) {
      throw new InvalidRulesException(location + ":" + e.line(), String.valueOf(e.getMessage()));
    }
  }

  private static String readText(String location, ClassLoader loader) throws InvalidRulesException {
    try (InputStream in = open(location, loader)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new InvalidRulesException(
            location, "the file is larger than the limit of " + MAX_MEBIBYTES + " MiB");
      }
      return decode(bytes);
    } catch (NoSuchFileException e) {
      throw new InvalidRulesException(location, "no such file: " + e.getFile(), e);
    } catch (AccessDeniedException e) {
      throw new InvalidRulesException(location, "no permission to read the file", e);
    } catch (CharacterCodingException e) {
      throw new InvalidRulesException(location, "the file is not valid UTF-8; save it as such", e);
    } catch (IOException | InvalidPathException e) {
      throw new InvalidRulesException(location, "cannot read the file: " + e.getMessage(), e);
    }
  }

  private static InputStream open(String location, ClassLoader loader)
      throws IOException, InvalidRulesException {
    if (location.startsWith(CLASSPATH)) {
      String name = location.substring(CLASSPATH.length()).replaceFirst("^/+", "");
      InputStream resource = loader.getResourceAsStream(name);
      if (resource == null) {
        throw new InvalidRulesException(location, "no such resource on the class path");
      }
      return resource;
    }
    // Absolute, so that a message shows which working directory a relative path was tried in.
    Path path = Path.of(location).toAbsolutePath();
    if (Files.isDirectory(path)) {
      throw new InvalidRulesException(location, path + " is a directory; name the rules file");
    }
    return Files.newInputStream(path);
  }

  private static String decode(byte[] bytes) throws IOException {
    try (Reader reader = new YamlUnicodeReader(new ByteArrayInputStream(bytes))) {
      var text = new StringWriter();
      reader.transferTo(text);
      // Pasted from a web page, a no-break space looks like a space, but YAML takes it as a letter.
      return text.toString().replace('\u00A0', ' ');
    }
  }
}
