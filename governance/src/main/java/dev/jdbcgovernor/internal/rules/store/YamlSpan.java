package dev.jdbcgovernor.internal.rules.store;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.rules.YamlDialect;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.common.Anchor;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.MappingStartEvent;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.events.SequenceStartEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.parser.Parser;

/**
 * A YAML node with its place in the text, from its anchor or tag to its last character. The
 * library's own tree cannot serve: it keeps no trace of where an alias stands.
 */
final class YamlSpan {
  private final NodeEvent event;
  private final @Nullable YamlSpan parent;
  private final List<YamlSpan> children = new ArrayList<>();
  private final List<YamlSpan> aliases = new ArrayList<>();
  private YamlSpan target = this;
  private int start;
  private int end;

  private YamlSpan(NodeEvent event, @Nullable YamlSpan parent) {
    this.event = event;
    this.parent = parent;
  }

  /** Returns the root of the text's one document that is not empty. */
  static YamlSpan parse(String text) {
    return new Reader(text).root();
  }

  int start() {
    return start;
  }

  int end() {
    return end;
  }

  /** Returns a list's items, or a mapping's keys and values in turn. */
  List<YamlSpan> children() {
    return children;
  }

  /** Returns the aliases that refer to this node. */
  List<YamlSpan> aliases() {
    return aliases;
  }

  /** Returns the node that this alias refers to, or else this node. */
  YamlSpan target() {
    return target;
  }

  YamlSpan parent() {
    return requireNonNull(parent);
  }

  /** Returns the node that opens this one's entry: its key, or in a list the item itself. */
  YamlSpan head() {
    List<YamlSpan> siblings = parent().children;
    return parent().isMapping() ? siblings.get(siblings.indexOf(this) - 1) : this;
  }

  /** Returns a mapping's values, or a list's items. */
  List<YamlSpan> values() {
    return isMapping()
        ? IntStream.range(0, children.size() / 2).mapToObj(i -> children.get(2 * i + 1)).toList()
        : children;
  }

  /** Returns a list's items, or else this node alone. */
  List<YamlSpan> items() {
    return isList() ? children : List.of(this);
  }

  Stream<YamlSpan> withDescendants() {
    return Stream.concat(Stream.of(this), children.stream().flatMap(YamlSpan::withDescendants));
  }

  /** Returns the value of the scalar that this node is or refers to. */
  String text() {
    return target.event instanceof ScalarEvent scalar ? scalar.getValue() : "";
  }

  boolean isAlias() {
    return event instanceof AliasEvent;
  }

  boolean isMapping() {
    return event instanceof MappingStartEvent;
  }

  boolean isList() {
    return event instanceof SequenceStartEvent;
  }

  /** Returns whether this is a collection that is laid out by indentation, not in brackets. */
  boolean isBlock() {
    return event instanceof CollectionStartEvent collection && !collection.isFlow();
  }

  boolean isQuoted() {
    return event instanceof ScalarEvent scalar
        && (scalar.getScalarStyle() == ScalarStyle.SINGLE_QUOTED
            || scalar.getScalarStyle() == ScalarStyle.DOUBLE_QUOTED);
  }

  boolean isNull() {
    return isPlain(YamlDialect.NULLS);
  }

  boolean isMergeKey() {
    return isPlain(YamlDialect.MERGE_KEY);
  }

  private boolean isPlain(Set<String> spellings) {
    return target.event instanceof ScalarEvent scalar
        && scalar.isPlain()
        && spellings.contains(scalar.getValue());
  }

  private static final class Reader {
    private final String text;
    private final Parser parser;
    private final int[] offsetOfCodePoint;
    private final Map<Anchor, YamlSpan> anchored = new HashMap<>();
    private int endOfLastToken;

    Reader(String text) {
      this.text = YamlDialect.withPlainSpaces(text);
      parser = YamlDialect.parser(text);
      offsetOfCodePoint =
          IntStream.rangeClosed(0, text.length())
              .filter(i -> i == text.length() || !Character.isLowSurrogate(text.charAt(i)))
              .toArray();
    }

    YamlSpan root() {
      while (parser.hasNext()) {
        if (parser.next() instanceof MappingStartEvent root) {
          return read(root, null);
        }
      }
      throw new YamlEngineException("the document is empty");
    }

    private YamlSpan read(NodeEvent event, @Nullable YamlSpan parent) {
      var node = new YamlSpan(event, parent);
      node.start = offset(event.getStartMark());
      if (event instanceof AliasEvent alias) {
        link(node, alias.getAlias());
      } else {
        event.getAnchor().ifPresent(anchor -> anchored.put(anchor, node));
      }
      Event last = event instanceof CollectionStartEvent ? readChildren(node) : event;
      // The marks of a block, and of a value that is left out, run on to the next token.
      node.end = node.isBlock() ? endOfLastToken : offset(last.getEndMark());
      if (node.start == node.end && !text.startsWith(":", node.start - 1)) {
        node.start = endOfLastToken;
        node.end = endOfLastToken;
      }
      while (node.end > node.start && " \t\r\n".indexOf(text.charAt(node.end - 1)) >= 0) {
        node.end--;
      }
      endOfLastToken = node.end;
      return node;
    }

    private Event readChildren(YamlSpan collection) {
      while (parser.peekEvent() instanceof NodeEvent) {
        collection.children.add(read((NodeEvent) parser.next(), collection));
      }
      return parser.next();
    }

    private void link(YamlSpan alias, Anchor anchor) {
      YamlSpan target = anchored.get(anchor);
      if (target == null) {
        throw new YamlEngineException("undefined alias " + anchor);
      }
      alias.target = target;
      target.aliases.add(alias);
    }

    private int offset(Optional<Mark> mark) {
      return offsetOfCodePoint[mark.orElseThrow().getIndex()];
    }
  }
}
