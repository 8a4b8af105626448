package dev.jdbcgovernor.internal.rules.store;

import dev.jdbcgovernor.internal.rules.store.YamlLayout.Splice;
import dev.jdbcgovernor.internal.rules.store.YamlPath.Step;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Changes the values at paths of a YAML document, and no other value.
 *
 * <p>Through an anchor, one piece of text can stand for several values. So before a node changes,
 * each alias that would spread the change is replaced by a copy of what it stands for. Other
 * aliases stay. The text is parsed again after every step, which makes all earlier spans stale.
 */
final class YamlEditor {
  private static final String EMPTY_MAPPING = "{}";

  private String text;
  private YamlSpan root;

  YamlEditor(String text) {
    this.text = text;
    root = YamlSpan.parse(text);
  }

  String text() {
    return text;
  }

  boolean has(YamlPath path) {
    return find(path).isPresent();
  }

  /** Returns whether the path has a list with such an item, or such a single value. */
  boolean hasItem(YamlPath path, Predicate<String> wanted) {
    return find(path).stream()
        .flatMap(value -> value.target().items().stream())
        .anyMatch(item -> wanted.test(item.text()));
  }

  /** Adds an empty mapping, and those above it, unless the path has a value. */
  void createMapping(YamlPath path) {
    if (!has(path)) {
      insert(path, EMPTY_MAPPING);
    }
  }

  /** Sets a scalar. One that is inherited through {@code <<} is overridden. */
  void put(YamlPath path, String value) {
    Optional<YamlSpan> old = find(path);
    if (old.isPresent() && old.get().text().equals(value)) {
      return;
    }
    createMapping(path.parent());
    YamlSpan mapping = unshare(path.parent());
    if (find(path).filter(mapping.children()::contains).isPresent()) {
      YamlSpan replaced = unshareWhole(path);
      apply(layout().replace(replaced, YamlSyntax.scalar(value)));
    } else {
      insert(path, YamlSyntax.scalar(value));
    }
  }

  /** Removes the entry, if there is one, and any inherited one that would take its place. */
  void remove(YamlPath path) {
    while (has(path)) {
      YamlSpan value = unshareWhole(path);
      apply(layout().delete(value));
      // A heading with nothing below it looks like a file that was cut short.
      find(path.parent())
          .filter(YamlSpan::isNull)
          .ifPresent(emptied -> apply(layout().replace(emptied, EMPTY_MAPPING)));
    }
  }

  /** Adds to a list. A single value counts as a list of one. */
  void addItem(YamlPath path, String item) {
    if (!has(path)) {
      put(path, item);
      return;
    }
    YamlSpan list = unshare(path);
    apply(layout().addItem(list, YamlSyntax.scalar(item)));
  }

  /** Removes items from a list, and the whole entry with its last item. */
  void removeItems(YamlPath path, Predicate<String> unwanted) {
    if (!hasItem(path, unwanted.negate())) {
      remove(path);
    }
    while (hasItem(path, unwanted)) {
      YamlSpan item =
          unshare(path).items().stream()
              .filter(each -> unwanted.test(each.text()))
              .findFirst()
              .orElseThrow();
      if (!writeOutAliasesOf(Stream.of(item))) {
        apply(layout().delete(item));
      }
    }
  }

  private void insert(YamlPath path, String value) {
    createMapping(path.parent());
    YamlSpan mapping = unshare(path.parent());
    apply(layout().addEntry(mapping, YamlSyntax.scalar(path.last().spelling()), value));
  }

  /** Returns the node at a path that exists, once that path is the only way to it. */
  private YamlSpan unshare(YamlPath path) {
    while (true) {
      List<YamlSpan> nodesOnPath = nodesOnPath(path);
      Optional<YamlSpan> alias = nodesOnPath.stream().filter(YamlSpan::isAlias).findFirst();
      if (alias.isPresent()) {
        writeOut(List.of(alias.get()));
      } else if (!writeOutAliasesOf(nodesOnPath.stream())) {
        return nodesOnPath.get(nodesOnPath.size() - 1);
      }
    }
  }

  /** Like {@link #unshare}, for an entry that is about to go, with every anchor in it. */
  private YamlSpan unshareWhole(YamlPath path) {
    YamlSpan value = unshare(path);
    writeOutAliasesOf(Stream.concat(Stream.of(value.head()), value.withDescendants()));
    return find(path).orElseThrow();
  }

  /** Returns whether there were any. */
  private boolean writeOutAliasesOf(Stream<YamlSpan> nodes) {
    List<YamlSpan> aliases = nodes.flatMap(node -> node.aliases().stream()).toList();
    if (!aliases.isEmpty()) {
      writeOut(aliases);
    }
    return !aliases.isEmpty();
  }

  private void writeOut(List<YamlSpan> aliases) {
    apply(
        aliases.stream()
            .map(alias -> new Splice(alias.start(), alias.end(), YamlSyntax.copyOf(alias)))
            .toList());
  }

  private Optional<YamlSpan> find(YamlPath path) {
    List<YamlSpan> nodesOnPath = nodesOnPath(path);
    return nodesOnPath.isEmpty()
        ? Optional.empty()
        : Optional.of(nodesOnPath.get(nodesOnPath.size() - 1));
  }

  /** Returns the nodes on the way from the root to the path's value, or none if it has none. */
  private List<YamlSpan> nodesOnPath(YamlPath path) {
    List<YamlSpan> nodesOnPath = new ArrayList<>(List.of(root));
    for (Step step : path.steps()) {
      List<YamlSpan> next = lookUp(nodesOnPath.get(nodesOnPath.size() - 1).target(), step);
      if (next.isEmpty()) {
        return List.of();
      }
      nodesOnPath.addAll(next);
    }
    return nodesOnPath;
  }

  /** Returns the nodes on the way from a mapping to a key's value: more than one if inherited. */
  private static List<YamlSpan> lookUp(YamlSpan mapping, Step step) {
    List<YamlSpan> merged = new ArrayList<>();
    List<YamlSpan> children = mapping.children();
    for (int i = 0; i + 1 < children.size(); i += 2) {
      if (children.get(i).isMergeKey()) {
        merged.add(children.get(i + 1));
      } else if (step.matches().test(children.get(i).text())) {
        return List.of(children.get(i + 1));
      }
    }
    for (YamlSpan sources : merged) {
      for (YamlSpan source : sources.target().items()) {
        List<YamlSpan> inherited = lookUp(source.target(), step);
        if (!inherited.isEmpty()) {
          return Stream.concat(Stream.of(sources, source), inherited.stream()).distinct().toList();
        }
      }
    }
    return List.of();
  }

  private YamlLayout layout() {
    return new YamlLayout(text, root);
  }

  private void apply(List<Splice> splices) {
    var edited = new StringBuilder();
    int copied = 0;
    for (Splice splice : splices.stream().sorted(Comparator.comparingInt(Splice::start)).toList()) {
      edited.append(text, copied, splice.start()).append(splice.replacement());
      copied = splice.end();
    }
    text = edited.append(text, copied, text.length()).toString();
    root = YamlSpan.parse(text);
  }
}
