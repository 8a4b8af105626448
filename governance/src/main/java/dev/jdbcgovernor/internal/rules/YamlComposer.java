package dev.jdbcgovernor.internal.rules;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.snakeyaml.engine.v2.comments.CommentLine;
import org.snakeyaml.engine.v2.common.Anchor;
import org.snakeyaml.engine.v2.composer.Composer;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/**
 * Turns text into a YAML node tree that is safe to walk: plain data, free of cycles, and bounded in
 * depth and size even with every alias written out. No object is ever constructed from it.
 *
 * <p>Scalars stay text, so the user {@code 007} is not the number 7: each key reads its own type.
 */
final class YamlComposer extends Composer {
  private static final int MAX_DEPTH = 32;
  private static final int MAX_NODES = 250_000;
  private static final Set<Tag> DATA_TAGS =
      Set.of(Tag.STR, Tag.INT, Tag.FLOAT, Tag.BOOL, Tag.SEQ, Tag.MAP);

  /** What a collection amounts to with its aliases written out. */
  private record Extent(int depth, int nodes) {}

  private final IdentityHashMap<Node, Extent> finishedCollections = new IdentityHashMap<>();
  private int openCollections;
  private int nodesRead;

  private YamlComposer(String text) {
    super(YamlDialect.settings(text), YamlDialect.parser(text));
  }

  /** Returns the text's one document, or throws {@link ProblemAtLine}. */
  static Optional<YamlNode> compose(String text) {
    try {
      return new YamlComposer(text).onlyDocument();
    } catch (MarkedYamlEngineException e) {
      throw syntaxError(e);
    } catch (ReaderException e) {
      int index = text.indexOf(e.getCodePoint());
      throw new ProblemAtLine(
          (int) text.substring(0, index + 1).lines().count(),
          "the character U+%04X is not allowed; save the file as UTF-8 text"
              .formatted(e.getCodePoint()));
    } catch (YamlEngineException e) {
      throw new ProblemAtLine(1, "invalid YAML: " + e.getMessage());
    }
  }

  private Optional<YamlNode> onlyDocument() {
    Optional<YamlNode> found = Optional.empty();
    while (hasNext()) {
      var document = new YamlNode(next());
      if (!document.isNull()) {
        if (found.isPresent()) {
          throw document.problem("a second YAML document; remove the --- above this line");
        }
        found = Optional.of(document);
      }
    }
    return found;
  }

  @Override
  protected Node composeScalarNode(Optional<Anchor> anchor, List<CommentLine> comments) {
    var scalar = (ScalarEvent) parser.peekEvent();
    admit(scalar.getTag());
    if (scalar.getValue().length() > YamlDialect.MAX_SCALAR_LENGTH) {
      throw problemHere(YamlDialect.SCALAR_TOO_LONG);
    }
    return super.composeScalarNode(anchor, comments);
  }

  @Override
  protected SequenceNode composeSequenceNode(Optional<Anchor> anchor) {
    SequenceNode sequence = nested(() -> super.composeSequenceNode(anchor));
    measure(sequence, sequence.getValue());
    return sequence;
  }

  @Override
  protected Node composeMappingNode(Optional<Anchor> anchor) {
    var mapping = (MappingNode) nested(() -> super.composeMappingNode(anchor));
    List<Node> children = new ArrayList<>();
    mapping.getValue().forEach(e -> children.addAll(List.of(e.getKeyNode(), e.getValueNode())));
    measure(mapping, children);
    return mapping;
  }

  private <T> T nested(Supplier<T> collection) {
    admit(((CollectionStartEvent) parser.peekEvent()).getTag());
    checkLimits(++openCollections, nodesRead);
    T composed = collection.get();
    openCollections--;
    return composed;
  }

  private void admit(Optional<String> tag) {
    if (tag.isPresent() && !DATA_TAGS.contains(new Tag(tag.get()))) {
      throw problemHere(
          "the YAML tag %s is not allowed, as rules are plain data; quote a value that starts with !"
              .formatted(tag.get().replace(Tag.PREFIX, "!!")));
    }
    checkLimits(openCollections, ++nodesRead);
  }

  private void measure(Node collection, List<Node> children) {
    int depth = 1;
    int nodes = 1;
    for (Node child : children) {
      if (child.isRecursive()) {
        throw new ProblemAtLine(collection.getStartMark(), "an alias refers to its own anchor");
      }
      Extent extent = finishedCollections.getOrDefault(child, new Extent(0, 1));
      depth = Math.max(depth, extent.depth() + 1);
      nodes += extent.nodes();
      checkLimits(depth, nodes);
    }
    finishedCollections.put(collection, new Extent(depth, nodes));
  }

  private void checkLimits(int depth, int nodes) {
    if (depth > MAX_DEPTH) {
      throw problemHere("nested deeper than the limit of " + MAX_DEPTH + " levels");
    }
    if (nodes > MAX_NODES) {
      throw problemHere(
          "more than the limit of " + MAX_NODES + " keys and values, with aliases written out");
    }
  }

  private ProblemAtLine problemHere(String problem) {
    return new ProblemAtLine(parser.peekEvent().getStartMark(), problem);
  }

  private static ProblemAtLine syntaxError(MarkedYamlEngineException e) {
    String context = Objects.toString(e.getContext(), "");
    String message = "invalid YAML: " + e.getProblem();
    if (e.getContextMark().isPresent()) {
      message += " (" + context + " from line " + ProblemAtLine.lineOf(e.getContextMark()) + ")";
    }
    if (message.contains("alias")) {
      message += "; quote a table pattern that starts with *";
    }
    return new ProblemAtLine(e.getProblemMark(), message);
  }
}
