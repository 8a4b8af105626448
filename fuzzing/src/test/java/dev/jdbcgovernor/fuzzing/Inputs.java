package dev.jdbcgovernor.fuzzing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jdbcgovernor.internal.parser.Dialect;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.stream.Stream;

/** An input is UTF-8 text, so that a saved one can be read. Each is tried in every dialect. */
final class Inputs {
  static final List<Dialect> DIALECTS =
      List.of(
          Dialect.POSTGRESQL,
          new Dialect(Dialect.Family.POSTGRESQL, true, true),
          Dialect.MARIADB,
          new Dialect(Dialect.Family.MARIADB, false, true),
          Dialect.H2,
          Dialect.STANDARD);

  private Inputs() {}

  static String text(byte[] input) {
    return new String(input, UTF_8);
  }

  static Stream<byte[]> statements() throws IOException {
    return lines("/statements.txt");
  }

  static Stream<byte[]> commands() throws IOException {
    return lines("/commands.txt");
  }

  private static Stream<byte[]> lines(String resource) throws IOException {
    try (InputStream in = Inputs.class.getResourceAsStream(resource)) {
      return text(in.readAllBytes()).lines().map(line -> line.getBytes(UTF_8));
    }
  }
}
