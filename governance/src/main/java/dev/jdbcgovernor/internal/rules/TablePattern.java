package dev.jdbcgovernor.internal.rules;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;

import dev.jdbcgovernor.internal.sql.QualifiedName;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Tables as a rule names them: {@code [[db.]schema.]table}. */
public final class TablePattern {
  /** The table's own name counts most, then its schema, then its database. */
  static final Comparator<TablePattern> MOST_SPECIFIC_FIRST =
      comparingInt((TablePattern pattern) -> pattern.table.specificity())
          .thenComparingInt(pattern -> pattern.schema.specificity())
          .thenComparingInt(pattern -> pattern.database.specificity())
          .reversed()
          .thenComparing(TablePattern::toString);

  private final List<NamePattern> parts;
  private final NamePattern database;
  private final NamePattern schema;
  private final NamePattern table;

  private TablePattern(List<NamePattern> parts) {
    int count = parts.size();
    this.parts = parts;
    database = count > 2 ? parts.get(count - 3) : NamePattern.ANY;
    schema = count > 1 ? parts.get(count - 2) : NamePattern.ANY;
    table = parts.get(count - 1);
  }

  /** Reads a pattern, or throws an {@link IllegalArgumentException} that names the place. */
  public static TablePattern parse(String written, String place) {
    List<NamePattern> parts = NamePattern.split(written);
    if (parts.isEmpty() || parts.size() > 3) {
      throw new IllegalArgumentException(
          ("malformed table name \"%s\" in %s; write table, schema.table or db.schema.table, with"
                  + " double quotes around a part that has spaces or punctuation")
              .formatted(written, place));
    }
    return new TablePattern(parts);
  }

  /** Compares the parts that both sides have. */
  boolean matches(QualifiedName name) {
    if (!table.matches(name.name())) {
      return false;
    }
    boolean hasCatalog = !name.catalog().isEmpty();
    if (!name.schema().isEmpty()) {
      return schema.matches(name.schema()) && (!hasCatalog || database.matches(name.catalog()));
    }
    if (hasCatalog) {
      // A server without schemas, where shop.orders means the database shop.
      return parts.size() == 1 || parts.get(0).matches(name.catalog());
    }
    // The table could not be located. A pattern may match it by its name, but archive.* must not.
    return !table.equals(NamePattern.ANY) || parts.stream().allMatch(NamePattern.ANY::equals);
  }

  /** Whether it has no wildcard, and names no other database. */
  boolean namesOneTableOf(String databaseName) {
    return parts.stream().noneMatch(NamePattern::hasWildcard) && database.matches(databaseName);
  }

  /** A table's name with no more parts than this pattern has. */
  String spellLikeThis(QualifiedName name) {
    List<String> all =
        Stream.of(name.catalog(), name.schema(), name.name())
            .filter(part -> !part.isEmpty())
            .toList();
    return String.join(".", all.subList(Math.max(0, all.size() - parts.size()), all.size()));
  }

  /** Whether it matches every table that the other does. */
  boolean covers(TablePattern other) {
    return table.covers(other.table)
        && schema.covers(other.schema)
        && database.covers(other.database);
  }

  /** Returns the pattern in its one spelling, which {@link #parse} reads back. */
  @Override
  public String toString() {
    return parts.stream().map(NamePattern::toString).collect(joining("."));
  }
}
