package dev.jdbcgovernor.cli;

import dev.jdbcgovernor.rules.RulesException;
import dev.jdbcgovernor.rules.RulesProblem;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/** A file of SQL, or standard input, decoded as a rules file is. */
record SqlInput(String location, String text) {
  private static final int MAX_MEBIBYTES = 16;
  private static final int MAX_BYTES = MAX_MEBIBYTES << 20;

  /** The name {@code -} stands for standard input. */
  static SqlInput read(Path file) throws RulesException {
    boolean standard = file.toString().equals("-");
    String location = standard ? "<stdin>" : file.toString();
    String problem;
    try (InputStream in = standard ? System.in : Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length <= MAX_BYTES) {
        return new SqlInput(location, decode(bytes));
      }
      problem = "the file is larger than the limit of " + MAX_MEBIBYTES + " MiB";
    } catch (NoSuchFileException e) {
      problem = "no such file";
    } catch (AccessDeniedException e) {
      problem = "no permission to read the file";
    } catch (CharacterCodingException e) {
      problem = "the file is not valid UTF-8; save it as such";
    } catch (IOException e) {
      problem = "cannot read the file: " + e.getMessage();
    }
    throw new RulesException(new RulesProblem(location, 0, problem));
  }

  private static String decode(byte[] bytes) throws IOException {
    try (var reader = new YamlUnicodeReader(new ByteArrayInputStream(bytes))) {
      var text = new StringWriter();
      reader.transferTo(text);
      // UTF-16 without a byte-order mark passes for UTF-8 with a NUL after each letter.
      if (text.getBuffer().indexOf("\0") >= 0) {
        throw new CharacterCodingException();
      }
      return text.toString();
    }
  }
}
