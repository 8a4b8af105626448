package dev.jdbcgovernor.internal.sql.scope;

import dev.jdbcgovernor.internal.sql.Dialect.Family;
import dev.jdbcgovernor.internal.sql.Identifier;
import dev.jdbcgovernor.internal.sql.QualifiedName;
import dev.jdbcgovernor.internal.sql.SchemaLookup;
import dev.jdbcgovernor.internal.sql.TableName;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The names that one block sees: those of its own sources, then those of the blocks around it. */
final class Scope {
  /** A source that can be named, as {@code o} is in {@code o.id}. */
  private record Binding(Identifier name, @Nullable QualifiedName table, Row row) {}

  private final @Nullable Scope outer;
  private final Family family;
  private final SchemaLookup schema;
  private final List<Binding> bindings = new ArrayList<>();
  private final List<Row> sources = new ArrayList<>();

  Scope(@Nullable Scope outer, Family family, SchemaLookup schema) {
    this.outer = outer;
    this.family = family;
    this.schema = schema;
  }

  @Nullable Scope outer() {
    return outer;
  }

  void bind(Identifier name, @Nullable QualifiedName table, Row row) {
    bindings.add(new Binding(name, table, row));
  }

  /** Makes a row's fields visible without a qualifier, and part of {@code *}. */
  void push(Row row) {
    sources.add(row);
  }

  /** Takes back the last row pushed, for a join or an alias to replace it. */
  Row pop() {
    return sources.remove(sources.size() - 1);
  }

  /** What {@code *} or {@code table.*} stands for. */
  Row star(@Nullable TableName table) {
    if (table == null) {
      return Row.concat(sources);
    }
    for (Binding binding : bindings) {
      if (family.sameName(binding.name(), table.name()) && isInSchema(binding, table.schema())) {
        return binding.row();
      }
    }
    return outer == null ? Row.UNKNOWN : outer.star(table);
  }

  @Nullable Field find(ColumnTerm.Column column) {
    if (column.table() != null) {
      return find(star(column.table()), column.name());
    }
    boolean open = false;
    for (Row row : sources) {
      Field field = find(row, column.name());
      if (field != null) {
        return field;
      }
      open |= row.open();
    }
    // An unknown table here may well have the column, which would hide an outer one.
    return open || outer == null ? null : outer.find(column);
  }

  @Nullable Field find(Row row, Identifier name) {
    for (Field field : row.fields()) {
      Identifier own = field.name();
      if (own != null
          && (field.stored() ? schema.sameName(name, own.text()) : family.sameName(name, own))) {
        return field;
      }
    }
    return null;
  }

  /** Whether one source in sight, under one name, has both of these very fields. */
  boolean inOneSource(Field a, Field b) {
    for (Binding binding : bindings) {
      if (has(binding.row(), a) && has(binding.row(), b)) {
        return true;
      }
    }
    return outer != null && outer.inOneSource(a, b);
  }

  /** By identity: the two sides of a self-join have equal fields. */
  @SuppressWarnings("ReferenceEquality")
  private static boolean has(Row row, Field wanted) {
    return row.fields().stream().anyMatch(field -> field == wanted);
  }

  private boolean isInSchema(Binding binding, @Nullable Identifier written) {
    QualifiedName table = binding.table();
    if (written == null || table == null) {
      return true;
    }
    return schema.sameName(written, table.schema().isEmpty() ? table.catalog() : table.schema());
  }
}
