package dev.jdbcgovernor.internal.sql;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table as a statement wrote it, unfolded. A two-part name always fills {@code schema}. */
public record TableName(
    @Nullable Identifier catalog, @Nullable Identifier schema, Identifier name) {

  /** The name that the last three of one or more dot-separated parts spell. */
  public static TableName of(List<Identifier> parts) {
    int count = parts.size();
    return new TableName(
        count > 2 ? parts.get(count - 3) : null,
        count > 1 ? parts.get(count - 2) : null,
        parts.get(count - 1));
  }

  /** The one to three parts that are written. */
  public List<Identifier> parts() {
    return Stream.of(catalog, schema, name).filter(Objects::nonNull).toList();
  }

  /** The parts joined with dots, unquoted. */
  @Override
  public String toString() {
    return (catalog == null ? "" : catalog.text() + ".")
        + (schema == null ? "" : schema.text() + ".")
        + name.text();
  }
}
