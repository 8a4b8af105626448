package dev.jdbcgovernor.internal.rules;

import static java.util.stream.Collectors.toSet;

import dev.jdbcgovernor.internal.sql.CommandTags;
import dev.jdbcgovernor.rules.Condition;
import dev.jdbcgovernor.rules.EngineType;
import dev.jdbcgovernor.rules.StorageMode;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Checks the values of conditions, and gives each its one spelling. */
public final class ConditionValues {
  static final Vocabulary<StorageMode> STORAGE_MODES =
      Vocabulary.of("storage mode", List.of(StorageMode.values()), ConditionValues::spell);
  static final Vocabulary<EngineType> ENGINE_TYPES =
      Vocabulary.of("engine type", List.of(EngineType.values()), EngineType::toString);

  private static final Vocabulary<Condition> CONDITIONS =
      Vocabulary.of("condition", List.of(Condition.values()), Condition::key);
  private static final Vocabulary<String> COMMAND_TAGS =
      Vocabulary.of("command tag", new TreeSet<>(CommandTags.all()));
  private static final Pattern DIGEST = Pattern.compile("\\p{XDigit}{32}");

  private ConditionValues() {}

  /** Returns the values in their one spelling, or throws {@link IllegalArgumentException}. */
  public static Set<String> canonical(Condition condition, List<String> values, String place) {
    if (values.isEmpty() || values.stream().anyMatch(String::isBlank)) {
      throw new IllegalArgumentException(
          "%s in %s needs a value; to match any, leave the condition out"
              .formatted(condition.key(), place));
    }
    return values.stream()
        .map(text -> canonical(condition, new WrittenValue(condition.key(), text.strip(), place)))
        .collect(toSet());
  }

  /** Returns one value in its one spelling, or throws {@link IllegalArgumentException}. */
  public static String canonical(Condition condition, String value, String place) {
    return canonical(condition, List.of(value), place).iterator().next();
  }

  /** Returns the condition that a key means, or throws {@link IllegalArgumentException}. */
  public static Condition condition(String key, String place) {
    return CONDITIONS.resolve(key, place);
  }

  private static String canonical(Condition condition, WrittenValue value) {
    // Taken as one value, "ann, bob" would silently match neither.
    if (value.text().contains(",") && !value.text().contains("\"")) {
      throw value.mustBe("one value or a list such as [a, b] (a name with a comma is '\"a,b\"')");
    }
    return switch (condition) {
      case USER_NAME, DB_NAME, APPLICATION_NAME -> name(value);
      case COMMAND_TAG -> commandTag(value);
      case DIGEST -> digest(value);
      case READ_TABLE, WRITE_TABLE -> TablePattern.parse(value.text(), value.place()).toString();
      case ENGINE_TYPE -> value.oneOf(ENGINE_TYPES).toString();
      case STORAGE_MODE -> spell(value.oneOf(STORAGE_MODES));
      case TAG -> TagPattern.parse(value).toString();
      case HAS_WHERE -> String.valueOf(value.flag());
    };
  }

  static String spell(StorageMode mode) {
    return mode.name().toLowerCase(Locale.ROOT);
  }

  private static String name(WrittenValue value) {
    if (!NamePattern.isWellQuoted(value.text())) {
      throw value.mustBe("a name, with double quotes around all of it or none");
    }
    NamePattern name = NamePattern.of(value.text());
    if (name.hasWildcard()) {
      throw value.mustBe("a whole name (* is a wildcard only in table names)");
    }
    return name.toString();
  }

  private static String commandTag(WrittenValue value) {
    // The one statement whose usual form is shorter than its tag.
    return value.text().equalsIgnoreCase("TRUNCATE") ? "TRUNCATE TABLE" : value.oneOf(COMMAND_TAGS);
  }

  private static String digest(WrittenValue value) {
    if (!DIGEST.matcher(value.text()).matches()) {
      throw value.mustBe("32 hexadecimal digits, as GOVERNOR EXPLAIN shows them");
    }
    return value.text().toLowerCase(Locale.ROOT);
  }
}
