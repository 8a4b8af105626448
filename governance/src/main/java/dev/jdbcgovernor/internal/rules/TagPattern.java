package dev.jdbcgovernor.internal.rules;

import java.util.Locale;
import java.util.regex.Pattern;

/**
 * One value of the condition {@code tag}.
 *
 * @param key in lower case
 */
record TagPattern(String key, NamePattern value) {
  private static final Pattern KEY = Pattern.compile("[^\\s=,'\"*<>]+");

  static boolean isKey(String text) {
    return KEY.matcher(text).matches();
  }

  static TagPattern parse(WrittenValue written) {
    String[] parts = written.text().split("=", 2);
    String key = parts[0].strip();
    // As it is copied from a comment.
    String value = parts.length == 1 ? "" : parts[1].strip().replaceFirst("^'(.*)'$", "$1");
    if (!isKey(key) || !NamePattern.isWellQuoted(value)) {
      throw written.mustBe("key=value, such as tenant=acme, route=/export* or job=\"Nightly\"");
    }
    return new TagPattern(key.toLowerCase(Locale.ROOT), NamePattern.of(value));
  }

  @Override
  public String toString() {
    return key + "=" + value;
  }
}
