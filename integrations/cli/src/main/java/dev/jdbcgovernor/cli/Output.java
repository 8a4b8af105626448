package dev.jdbcgovernor.cli;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.cfg.EnumFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import dev.jdbcgovernor.rules.RulesProblem;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/**
 * Prints for people or, with {@code --json}, for programs. Control characters in names never reach
 * the terminal.
 */
final class Output {
  /** Control codes, line breaks, and what changes the direction of text. */
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\x{202A}-\\x{202E}\\x{2066}-\\x{2069}]");

  @SuppressWarnings("NullAway.Init") // Picocli sets it.
  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  @Option(names = "--json", description = "Print JSON, errors included.", order = 90)
  private boolean json;

  /** Made on first use, since it takes longer to load than most commands take to run. */
  private static final class Json {
    static final ObjectMapper MAPPER =
        JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE)
            // The same bytes in any locale.
            .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
            .addModule(new SimpleModule().addSerializer(Instant.class, ToStringSerializer.instance))
            .build();

    private Json() {}
  }

  static String printable(String text) {
    return UNPRINTABLE
        .matcher(text)
        .replaceAll(found -> "\\\\u%04x".formatted((int) found.group().charAt(0)));
  }

  static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  static String describe(String severity, RulesProblem problem) {
    String message = severity + ": " + problem.message();
    return new RulesProblem(problem.location(), problem.line(), message).toString();
  }

  /** Whether standard output takes control codes, and its user wants them. */
  static boolean isTerminal() {
    return CommandLine.Help.Ansi.AUTO.enabled();
  }

  boolean isJson() {
    return json;
  }

  PrintWriter out() {
    return command.commandLine().getOut();
  }

  void line(String text) {
    out().println(printable(text));
  }

  /** To standard error, so that it stays out of a pipe. */
  void note(String text) {
    command.commandLine().getErr().println(printable(text));
  }

  /** One line for each value. */
  void json(Object value) {
    try {
      out().println(Json.MAPPER.writeValueAsString(value));
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  void messages(List<String> messages) {
    if (json) {
      json(Map.of("messages", messages));
    } else {
      messages.forEach(this::line);
    }
  }

  /** A file as it is, in whatever encoding it has. */
  void bytes(byte[] content) throws CommandException {
    out().flush();
    System.out.writeBytes(content);
    if (System.out.checkError()) {
      throw new CommandException("cannot write to standard output");
    }
  }

  void failure(RulesProblem problem) {
    if (json) {
      json(Map.of("error", problem));
    } else {
      note(describe("error", problem));
    }
  }

  void failure(String message) {
    if (json) {
      json(Map.of("error", Map.of("message", message)));
    } else {
      note("error: " + message);
    }
  }
}
