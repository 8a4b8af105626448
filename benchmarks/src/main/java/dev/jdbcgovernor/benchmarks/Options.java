package dev.jdbcgovernor.benchmarks;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Arguments of the form {@code --name=value}. A wrong one is an IllegalArgumentException. */
public final class Options {
  private final Map<String, String> unread = new LinkedHashMap<>();

  public Options(List<String> args) {
    for (String arg : args) {
      int equals = arg.indexOf('=');
      if (!arg.startsWith("--") || equals < 0) {
        throw new IllegalArgumentException("Expected --option=value, not " + arg);
      }
      unread.put(arg.substring(2, equals), arg.substring(equals + 1));
    }
  }

  public int number(String name, int fallback, int minimum) {
    String text = unread.remove(name);
    if (text == null) {
      return fallback;
    }
    if (!text.matches("\\d{1,9}") || Integer.parseInt(text) < minimum) {
      throw new IllegalArgumentException(
          "--%s takes a whole number from %d, not %s".formatted(name, minimum, text));
    }
    return Integer.parseInt(text);
  }

  public String text(String name, String fallback) {
    String text = unread.remove(name);
    return text == null ? fallback : text;
  }

  /** The cases whose name contains the value of {@code --only}; all if it is not given. */
  public <T> List<T> only(List<T> cases, Function<T, String> name) {
    return matching("only", text("only", ""), cases, name);
  }

  /** The cases whose name contains one of the option's comma-separated values; or else all. */
  public <T> List<T> anyOf(String option, List<T> cases, Function<T, String> name) {
    List<T> chosen =
        Stream.of(text(option, "").split(",", -1))
            .flatMap(part -> matching(option, part.strip(), cases, name).stream())
            .toList();
    return cases.stream().filter(chosen::contains).toList();
  }

  private static <T> List<T> matching(
      String option, String given, List<T> cases, Function<T, String> name) {
    String part = given.toLowerCase(Locale.ROOT);
    List<T> chosen =
        cases.stream().filter(c -> name.apply(c).toLowerCase(Locale.ROOT).contains(part)).toList();
    if (chosen.isEmpty()) {
      throw new IllegalArgumentException(
          "--%s matches none of: %s"
              .formatted(option, String.join("; ", cases.stream().map(name).toList())));
    }
    return chosen;
  }

  public void rejectUnread() {
    if (!unread.isEmpty()) {
      throw new IllegalArgumentException("Unknown option: --" + unread.keySet().iterator().next());
    }
  }
}
