package dev.jdbcgovernor.fuzzing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jdbcgovernor.internal.sql.Dialect;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** An input is a digit that picks the dialect, then UTF-8 text: a saved one can be read. */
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

  static Dialect dialect(byte[] input) {
    return DIALECTS.get(input.length == 0 ? 0 : Math.floorMod(input[0] - '0', DIALECTS.size()));
  }

  static String text(byte[] input) {
    return input.length == 0 ? "" : new String(input, 1, input.length - 1, UTF_8);
  }

  static Stream<byte[]> statements() throws IOException {
    return inEachDialect("/statements.txt");
  }

  static Stream<byte[]> commands() throws IOException {
    return inEachDialect("/commands.txt");
  }

  private static Stream<byte[]> inEachDialect(String resource) throws IOException {
    try (InputStream in = Inputs.class.getResourceAsStream(resource)) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .flatMap(line -> IntStream.range(0, DIALECTS.size()).mapToObj(digit -> digit + line))
          .map(line -> line.getBytes(UTF_8));
    }
  }
}
