package dev.jdbcgovernor.internal.rules;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * A value as someone wrote it. Each method reads it as one type, or throws an {@link
 * IllegalArgumentException} that says what the key takes.
 *
 * @param place where the key stands, such as {@code queue "reports"}
 */
public record WrittenValue(String key, String text, String place) {
  // 10.000 and 10,000 are ten to some and ten thousand to others, so neither passes.
  private static final Pattern WHOLE_NUMBER = Pattern.compile("[+-]?\\d[\\d_]*(\\.0)?");
  private static final Pattern DECIMAL =
      Pattern.compile("[+-]?(\\d[\\d_]*(\\.\\d*)?|\\.\\d+)([eE][+-]?\\d{1,3})?");
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{M}\\p{N}_$]+");

  long wholeNumber(long min, long max) {
    return number(WHOLE_NUMBER, "a whole number", min, max).longValueExact();
  }

  double decimal(long min, long max) {
    return number(DECIMAL, "a number", min, max).doubleValue();
  }

  Concurrency concurrency(int min, int max) {
    return text.equalsIgnoreCase(Concurrency.AUTO.toString())
        ? Concurrency.AUTO
        : new Concurrency(number(WHOLE_NUMBER, "auto or a whole number", min, max).intValueExact());
  }

  /** Reads a whole number from 1 up, or -1 for no limit. */
  int positiveLimit(int max) {
    int limit = (int) wholeNumber(-1, max);
    if (limit == 0) {
      throw mustBe("at least 1, or -1 for no limit");
    }
    return limit;
  }

  /** Reads a number from 0.001 up, or -1 for no limit. It keeps a spelling that reads back. */
  BigDecimal rate(int max) {
    BigDecimal rate =
        new BigDecimal(number(DECIMAL, "a number", -1, max).stripTrailingZeros().toPlainString());
    if (rate.doubleValue() < 0.001 && rate.doubleValue() != -1) {
      throw mustBe("at least 0.001, or -1 for no limit");
    }
    return rate;
  }

  String name() {
    if (text.isEmpty()) {
      throw mustBe("a name");
    }
    return text;
  }

  boolean flag() {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default -> throw mustBe("true or false");
    };
  }

  Instant instant() {
    try {
      return Instant.parse(text);
    } catch (DateTimeParseException e) {
      throw mustBe("a date and time with its offset, such as 2030-01-31T18:00:00Z");
    }
  }

  /** Returns the parts of {@code [schema.]name}, in lower case unless they were quoted. */
  List<String> functionName() {
    List<NamePattern> parts = NamePattern.split(text);
    if (parts.isEmpty()
        || parts.size() > 2
        || !parts.stream().allMatch(part -> part.quoted() || WORD.matcher(part.text()).matches())) {
      throw mustBe("a function's name or schema.name, without arguments");
    }
    return parts.stream().map(NamePattern::text).toList();
  }

  <T> T oneOf(Vocabulary<T> vocabulary) {
    return vocabulary.resolve(text, place);
  }

  IllegalArgumentException mustBe(String expected) {
    return new IllegalArgumentException(
        "%s in %s must be %s, not \"%s\"".formatted(key, place, expected, text));
  }

  private BigDecimal number(Pattern syntax, String kind, long min, long max) {
    if (syntax.matcher(text).matches()) {
      var number = new BigDecimal(text.replace("_", ""));
      if (number.compareTo(BigDecimal.valueOf(min)) >= 0
          && number.compareTo(BigDecimal.valueOf(max)) <= 0) {
        return number;
      }
    }
    throw mustBe(kind + " from " + min + " to " + max);
  }
}
