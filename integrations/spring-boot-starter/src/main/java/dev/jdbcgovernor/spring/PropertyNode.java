package dev.jdbcgovernor.spring;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One key of the {@code governor.*} properties, merged over all sources, and the keys below it. */
final class PropertyNode {

  /**
   * A property as one source has it.
   *
   * @param value text, or what YAML has made of it: a number or a boolean
   * @param isItem whether it is one of a list
   * @param rank that of its source; the lowest wins
   * @param place its name and origin, for messages
   */
  record Written(Object value, boolean isItem, int rank, String place) {}

  private final String name;
  private final String place;
  private final Map<String, PropertyNode> children = new LinkedHashMap<>();
  private final List<Written> values = new ArrayList<>();

  PropertyNode(String name, String place) {
    this.name = name;
    this.place = place;
  }

  /** What is left of a key once case and separators are set aside. */
  static String letters(String key) {
    return key.replaceAll("[-_. ]", "").toLowerCase(Locale.ROOT);
  }

  /** Returns a mapping of only these nodes. */
  static PropertyNode mappingOf(String name, List<PropertyNode> children) {
    PropertyNode mapping = new PropertyNode(name, name);
    children.forEach(child -> mapping.children.put(letters(child.name), child));
    return mapping;
  }

  /** As it was written. */
  String name() {
    return name;
  }

  boolean is(String key) {
    return letters(name).equals(letters(key));
  }

  /** Finds or adds the child with that identity. */
  PropertyNode child(String identity, String spelling, String childsPlace) {
    return children.computeIfAbsent(identity, unused -> new PropertyNode(spelling, childsPlace));
  }

  @Nullable PropertyNode find(String key) {
    return children.values().stream().filter(child -> child.is(key)).findFirst().orElse(null);
  }

  Collection<PropertyNode> children() {
    return children.values();
  }

  /** As in Spring's own binding, the source that wins replaces a list whole. */
  void put(Written written) {
    Written earlier = values.isEmpty() ? null : values.get(0);
    if (earlier != null && earlier.rank() < written.rank()) {
      return;
    }
    if (earlier != null && earlier.rank() > written.rank()) {
      values.clear();
    } else if (earlier != null && !(earlier.isItem() && written.isItem())) {
      throw new InvalidConfiguration(written.place() + ": it repeats " + earlier.place());
    }
    values.add(written);
  }

  /** The entries of a mapping. YAML's empty one arrives as an empty text. */
  Collection<PropertyNode> entries() {
    if (values.stream().anyMatch(written -> !"".equals(written.value()))) {
      throw problem("it must be a mapping of \"key: value\" entries");
    }
    return children.values();
  }

  List<Written> values() {
    if (!children.isEmpty()) {
      throw problem(
          "\"%s\" is not a key that has keys below it. Check its spelling and indentation; a name with dots goes in brackets, as in \"[daily.reports]\""
              .formatted(name));
    }
    return values;
  }

  String text() {
    if (values().size() != 1) {
      throw problem("it must be a single value, not a list");
    }
    Object value = values.get(0).value();
    // Spring reads YAML 1.1, where a bare "off" is a boolean.
    return is("mode") && Boolean.FALSE.equals(value) ? "off" : value.toString();
  }

  InvalidConfiguration problem(String message) {
    return new InvalidConfiguration(
        (values.isEmpty() ? place : values.get(0).place()) + ": " + message);
  }
}
