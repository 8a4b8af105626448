package dev.jdbcgovernor.internal.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A name in a rule. In double quotes it matches exactly; without them, letter case does not matter
 * and {@code *} stands for any characters.
 *
 * @param text without quotes and escapes, and in lower case unless it was quoted
 */
record NamePattern(String text, boolean quoted) {
  static final NamePattern ANY = new NamePattern("*", false);

  private static final String QUOTED = "\"(?:[^\"]++|\"\")++\"";
  private static final Pattern WHOLE_NAME = Pattern.compile(QUOTED + "|[^\"]+");
  private static final Pattern PART =
      Pattern.compile("\\h*+(" + QUOTED + "|[^\"'`.,;\\[\\]\\h\\v]++)\\h*+(\\.|\\z)");

  static boolean isWellQuoted(String written) {
    return WHOLE_NAME.matcher(written).matches();
  }

  /** Reads one name that {@linkplain #isWellQuoted is well quoted}. */
  static NamePattern of(String written) {
    if (written.startsWith("\"")) {
      String inside = written.substring(1, written.length() - 1);
      return new NamePattern(inside.replace("\"\"", "\""), true);
    }
    return anyCaseOf(written);
  }

  static NamePattern anyCaseOf(String written) {
    // By code point: String.toLowerCase turns İ into two, which would then match nothing.
    int[] lowerCase = written.codePoints().map(Character::toLowerCase).toArray();
    return new NamePattern(new String(lowerCase, 0, lowerCase.length), false);
  }

  /** Reads names that are joined by dots. Returns none if the text is malformed. */
  static List<NamePattern> split(String written) {
    List<NamePattern> parts = new ArrayList<>();
    Matcher part = PART.matcher(written);
    while (part.lookingAt()) {
      parts.add(of(part.group(1)));
      if (part.group(2).isEmpty()) {
        return List.copyOf(parts);
      }
      part.region(part.end(), written.length());
    }
    return List.of();
  }

  boolean hasWildcard() {
    return !quoted && text.indexOf('*') >= 0;
  }

  /** Ranks a quoted name above an unquoted one, and that above wildcards by their fixed length. */
  int specificity() {
    if (hasWildcard()) {
      return text.replace("*", "").length();
    }
    return quoted ? Integer.MAX_VALUE : Integer.MAX_VALUE - 1;
  }

  boolean matches(String name) {
    if (quoted) {
      return text.equals(name);
    }
    return hasWildcard() ? matchesWildcards(name) : text.equalsIgnoreCase(name);
  }

  /** Whether it matches every name that the other does. A star there can only be met by one. */
  boolean covers(NamePattern other) {
    return quoted ? equals(other) : matches(other.text);
  }

  /** Places each run between stars as early as it fits, which never needs to be undone. */
  private boolean matchesWildcards(String name) {
    int star = text.indexOf('*');
    if (!name.regionMatches(true, 0, text, 0, star)) {
      return false;
    }
    int position = star;
    for (int next; (next = text.indexOf('*', star + 1)) >= 0; star = next) {
      int length = next - star - 1;
      while (!name.regionMatches(true, position, text, star + 1, length)) {
        if (++position > name.length()) {
          return false;
        }
      }
      position += length;
    }
    int suffixLength = text.length() - star - 1;
    int suffixStart = name.length() - suffixLength;
    return suffixStart >= position
        && name.regionMatches(true, suffixStart, text, star + 1, suffixLength);
  }

  @Override
  public String toString() {
    return quoted ? '"' + text.replace("\"", "\"\"") + '"' : text;
  }
}
