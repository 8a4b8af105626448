package dev.jdbcgovernor.internal.rules.store;

import dev.jdbcgovernor.internal.rules.YamlDialect;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Works out the fewest characters to change for one entry to come, go or get a new value, in the
 * style of the text around it. Keys and values arrive as {@link YamlSyntax} writes them.
 */
final class YamlLayout {
  private static final int DEFAULT_INDENT_STEP = 2;
  private static final Pattern LINE_BREAK = Pattern.compile("\r\n?|\n");
  private static final Pattern ONLY_COMMENT_LEFT = Pattern.compile("[ \t]*,?[ \t]*(#[^\r\n]*)?");
  private static final Pattern NEXT_COMMA = Pattern.compile("(?:\\s++|#[^\r\n]*+)*+,");
  private static final Pattern NEXT_COMMENT_LINE = Pattern.compile("(?:\r\n?|\n)( *)#[^\r\n]*");

  /** Replaces the characters from {@code start} up to {@code end}. */
  record Splice(int start, int end, String replacement) {}

  private final String text;
  private final YamlSpan root;

  YamlLayout(String text, YamlSpan root) {
    this.text = YamlDialect.withPlainSpaces(text);
    this.root = root;
  }

  List<Splice> replace(YamlSpan value, String replacement) {
    String lead = "";
    if (value.start() == value.end()) {
      lead = value.start() == value.head().end() ? ": " : " ";
    }
    return List.of(new Splice(value.start(), value.end(), lead + replacement));
  }

  /** Adds an entry to a mapping, or makes a mapping of a value that was left out. */
  List<Splice> addEntry(YamlSpan mapping, String key, String value) {
    String entry = key + ": " + value;
    if (mapping.isBlock()) {
      return List.of(addLine(mapping, entry));
    }
    if (!mapping.children().isEmpty()) {
      return addInBrackets(mapping, entry);
    }
    if (mapping.parent().isBlock() && mapping.end() <= lineEnd(mapping.start())) {
      // An empty mapping has no style yet, and lines stay readable however it grows.
      int indent = indent(mapping.head().start()) + indentStep();
      return List.of(
          deletion(skipSpacesBack(mapping.start()), mapping.end()),
          insertion(lineEnd(mapping.end()), newLine(indent) + entry));
    }
    return mapping.isNull()
        ? replace(mapping, "{" + entry + "}")
        : List.of(insertion(mapping.end() - 1, entry));
  }

  /** Adds an item to a list, or makes a list of a single value. */
  List<Splice> addItem(YamlSpan list, String item) {
    if (list.isBlock()) {
      return List.of(addLine(list, "- " + item));
    }
    if (list.isList()) {
      return addInBrackets(list, item);
    }
    return list.isQuoted()
        ? List.of(insertion(list.start(), "["), insertion(list.end(), ", " + item + "]"))
        : replace(list, "[" + YamlSyntax.copyOf(list) + ", " + item + "]");
  }

  /** Deletes an item, or a value with its key. Comments on the lines that go, go with them. */
  List<Splice> delete(YamlSpan value) {
    int start = value.head().start();
    if (value.parent().isBlock()) {
      return List.of(deleteLines(start, value.end()));
    }
    List<Splice> splices = new ArrayList<>();
    int end = value.end();
    int comma = commaAfter(value);
    List<YamlSpan> siblings = value.parent().values();
    int index = siblings.indexOf(value);
    if (comma < 0 && index > 0) {
      comma = commaAfter(siblings.get(index - 1));
    }
    if (comma >= end && skipSpaces(end) == comma) {
      end = skipSpaces(comma + 1);
    } else if (comma >= 0) {
      splices.add(deletion(comma, comma + 1));
    }
    if (startsLine(start) && endsLine(value.end())) {
      splices.add(deleteLines(start, end));
    } else {
      boolean nothingFollows = end == value.end() || end == lineEnd(end);
      splices.add(
          deletion(nothingFollows && !startsLine(start) ? skipSpacesBack(start) : start, end));
    }
    return splices;
  }

  /** Adds a line below a block, and below the comments that are indented under its last entry. */
  private Splice addLine(YamlSpan block, String line) {
    int indent = indent(block.children().get(0).start());
    int position = lineEnd(block.end());
    Matcher comment = NEXT_COMMENT_LINE.matcher(text);
    while (comment.region(position, text.length()).lookingAt()
        && comment.group(1).length() > indent) {
      position = comment.end();
    }
    return insertion(position, newLine(indent) + line);
  }

  private List<Splice> addInBrackets(YamlSpan collection, String entry) {
    YamlSpan last = collection.children().get(collection.children().size() - 1);
    int lastStart = last.head().start();
    if (!startsLine(lastStart) || !endsLine(last.end())) {
      return List.of(insertion(last.end(), ", " + entry));
    }
    String line = newLine(indent(lastStart)) + entry;
    return commaAfter(last) >= 0
        ? List.of(insertion(lineEnd(commaAfter(last)), line + ","))
        : List.of(insertion(last.end(), ","), insertion(lineEnd(last.end()), line));
  }

  /** Takes the line break before the lines, since the last line of a file may have none after. */
  private Splice deleteLines(int from, int to) {
    int start = lineStart(from);
    int lineBreak = text.startsWith("\r\n", start - 2) ? 2 : 1;
    return deletion(Math.max(0, start - lineBreak), lineEnd(to));
  }

  private int indentStep() {
    return root.values().stream()
        .filter(section -> section.isMapping() && section.isBlock())
        .map(section -> indent(section.children().get(0).start()) - indent(section.head().start()))
        .findFirst()
        .orElse(DEFAULT_INDENT_STEP);
  }

  private String newLine(int indent) {
    Matcher first = LINE_BREAK.matcher(text);
    return (first.find() ? first.group() : "\n") + " ".repeat(indent);
  }

  /** Returns where the comma after a node in brackets stands, or -1. */
  private int commaAfter(YamlSpan node) {
    Matcher comma = NEXT_COMMA.matcher(text).region(node.end(), text.length());
    return comma.lookingAt() ? comma.end() - 1 : -1;
  }

  private boolean startsLine(int position) {
    return skipSpacesBack(position) == lineStart(position);
  }

  private boolean endsLine(int position) {
    return ONLY_COMMENT_LEFT.matcher(text).region(position, lineEnd(position)).matches();
  }

  private int indent(int position) {
    return skipSpaces(lineStart(position)) - lineStart(position);
  }

  private int lineStart(int position) {
    return Math.max(text.lastIndexOf('\n', position - 1), text.lastIndexOf('\r', position - 1)) + 1;
  }

  private int lineEnd(int position) {
    Matcher next = LINE_BREAK.matcher(text);
    return next.find(position) ? next.start() : text.length();
  }

  private int skipSpaces(int from) {
    int position = from;
    while (position < text.length() && isSpace(position)) {
      position++;
    }
    return position;
  }

  private int skipSpacesBack(int from) {
    int position = from;
    while (position > 0 && isSpace(position - 1)) {
      position--;
    }
    return position;
  }

  private boolean isSpace(int position) {
    return text.charAt(position) == ' ' || text.charAt(position) == '\t';
  }

  private static Splice insertion(int position, String inserted) {
    return new Splice(position, position, inserted);
  }

  private static Splice deletion(int start, int end) {
    return new Splice(start, end, "");
  }
}
