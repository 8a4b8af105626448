package dev.jdbcgovernor.internal.sql;

import java.util.Comparator;

/** A table as the server stores it. A level that the database lacks is the empty string. */
public record QualifiedName(String catalog, String schema, String name)
    implements Comparable<QualifiedName> {
  private static final Comparator<QualifiedName> ORDER =
      Comparator.comparing(QualifiedName::catalog)
          .thenComparing(QualifiedName::schema)
          .thenComparing(QualifiedName::name);

  @Override
  public int compareTo(QualifiedName other) {
    return ORDER.compare(this, other);
  }

  /** The non-empty parts joined with dots, unquoted. */
  @Override
  public String toString() {
    return (catalog.isEmpty() ? "" : catalog + ".") + (schema.isEmpty() ? "" : schema + ".") + name;
  }
}
