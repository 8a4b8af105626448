package dev.jdbcgovernor.internal.rules.store;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes values on one line, in a form that is valid both inside and outside brackets. */
final class YamlSyntax {
  private static final Pattern PLAIN =
      Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_$.*/ -]*(?<! )|0|-?[1-9][0-9]{0,17}");
  // Our reader keeps most of these as text, but other tools that rewrite the file do not.
  private static final Pattern KEYWORD = Pattern.compile("(?i)null|true|false|yes|no|on|off|y|n");
  private static final Pattern INVISIBLE = Pattern.compile("[\\p{C}\\p{Z}&&[^ ]]");

  private YamlSyntax() {}

  /** Returns text that reads back as the given value, quoted only where it has to be. */
  static String scalar(String value) {
    if (PLAIN.matcher(value).matches() && !KEYWORD.matcher(value).matches()) {
      return value;
    }
    if (!INVISIBLE.matcher(value).find()) {
      return "'" + value.replace("'", "''") + "'";
    }
    String escaped = value.replace("\\", "\\\\").replace("\"", "\\\"");
    return '"'
        + INVISIBLE
            .matcher(escaped)
            .replaceAll(found -> Matcher.quoteReplacement(escape(found.group().codePointAt(0))))
        + '"';
  }

  /** Returns what a node stands for, without anchors, aliases or comments. */
  static String copyOf(YamlSpan original) {
    YamlSpan node = original.target();
    List<YamlSpan> children = node.children();
    if (node.isList()) {
      return children.stream().map(YamlSyntax::copyOf).collect(joining(", ", "[", "]"));
    }
    if (node.isMapping()) {
      var entries = new StringJoiner(", ", "{", "}");
      for (int i = 0; i < children.size(); i += 2) {
        YamlSpan key = children.get(i);
        entries.add(
            (key.isMergeKey() ? key.text() : copyOf(key)) + ": " + copyOf(children.get(i + 1)));
      }
      return entries.toString();
    }
    return node.isNull() ? "null" : scalar(node.text());
  }

  private static String escape(int codePoint) {
    return Character.isBmpCodePoint(codePoint)
        ? "\\u%04X".formatted(codePoint)
        : "\\U%08X".formatted(codePoint);
  }
}
