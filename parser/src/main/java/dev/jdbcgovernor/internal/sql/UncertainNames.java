package dev.jdbcgovernor.internal.sql;

import dev.jdbcgovernor.internal.sql.lexer.Tokens;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** The names that occur only where they may be words inside a string or a comment. */
final class UncertainNames {
  /** A server may cut a longer name, so only this much of it is compared. */
  private static final int COMPARED_CHARS = 15;

  private static final UncertainNames NONE = new UncertainNames(Set.of());

  private final Set<String> keys;

  private UncertainNames(Set<String> keys) {
    this.keys = keys;
  }

  static UncertainNames in(List<Tokens> readings) {
    Tokens certain = readings.get(0).certain();
    if (readings.size() == 1 && certain.size() == readings.get(0).size()) {
      return NONE;
    }
    Set<String> names = new HashSet<>();
    readings.forEach(reading -> names.addAll(namesIn(reading)));
    names.removeAll(namesIn(certain));
    return new UncertainNames(Set.copyOf(names.stream().map(UncertainNames::keyOf).toList()));
  }

  boolean includePartOf(QualifiedName table) {
    return !keys.isEmpty()
        && Stream.of(table.catalog(), table.schema(), table.name())
            .anyMatch(part -> keys.contains(keyOf(part.toLowerCase(Locale.ROOT))));
  }

  private static Set<String> namesIn(Tokens tokens) {
    Set<String> names = new HashSet<>();
    for (int i = 0; i < tokens.size(); i++) {
      if (tokens.isName(i)) {
        String name = tokens.text(i).toLowerCase(Locale.ROOT);
        names.add(name);
        names.addAll(List.of(name.split("\\.", -1))); // A quoted name may be a whole path.
      }
    }
    return names;
  }

  private static String keyOf(String name) {
    return name.substring(0, Math.min(name.length(), COMPARED_CHARS));
  }
}
