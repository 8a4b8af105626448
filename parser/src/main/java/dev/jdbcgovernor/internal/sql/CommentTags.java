package dev.jdbcgovernor.internal.sql;

import dev.jdbcgovernor.internal.sql.lexer.Lexer;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the tags of sqlcommenter's comments: {@code route='%2Fexport',tenant='acme'}. */
public final class CommentTags {
  /** A longer value is cut, here and where it comes from code. */
  public static final int MAX_VALUE_LENGTH = 256;

  /** A longer comment is not read. */
  private static final int MAX_COMMENT_LENGTH = 8192;

  /** People who type a tag leave the quotes out. */
  private static final Pattern PAIR =
      Pattern.compile(
          "\\s*+([^\\s=,']++)\\s*+=\\s*+(?:'((?:[^'\\\\]++|\\\\.)*+)'|([^\\s=,']++))\\s*+(?:,\\s*+|\\z)");

  private CommentTags() {}

  /**
   * Returns the tags that have one of the keys. Of two with the same key, the later counts.
   *
   * @param keys in lower case, as are those of the result
   */
  public static Map<String, String> in(String sql, Dialect dialect, Set<String> keys) {
    if (!sql.contains("/*")) {
      return Map.of();
    }
    Map<String, String> tags = new HashMap<>();
    // Only the lexer can tell a comment from a string that looks like one.
    Lexer.forEachBlockComment(sql, dialect, comment -> tags.putAll(read(comment, keys)));
    return tags;
  }

  public static String cut(String value) {
    return value.length() <= MAX_VALUE_LENGTH ? value : value.substring(0, MAX_VALUE_LENGTH);
  }

  /** A comment that holds anything but pairs is prose, and has no tags. */
  private static Map<String, String> read(String comment, Set<String> keys) {
    if (comment.length() > MAX_COMMENT_LENGTH) {
      return Map.of();
    }
    Map<String, String> tags = new HashMap<>();
    Matcher pair = PAIR.matcher(comment);
    for (int at = 0; at < comment.length(); at = pair.end()) {
      if (!pair.region(at, comment.length()).lookingAt()) {
        return Map.of();
      }
      String key = decode(pair.group(1)).toLowerCase(Locale.ROOT);
      if (keys.contains(key)) {
        tags.put(key, cut(decode(pair.group(2) != null ? pair.group(2) : pair.group(3))));
      }
    }
    return tags;
  }

  private static String decode(String written) {
    String unescaped = written.replace("\\'", "'");
    try {
      return URLDecoder.decode(unescaped, StandardCharsets.UTF_8);
    } catch (IllegalArgumentException notEncoded) {
      return unescaped;
    }
  }
}
