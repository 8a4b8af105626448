package dev.jdbcgovernor.internal.sql.scope;

import dev.jdbcgovernor.internal.sql.Identifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * The fields of a source or a query.
 *
 * @param open whether it has more, of a table that the schema does not know
 */
record Row(List<Field> fields, boolean open) {
  static final Row EMPTY = new Row(List.of(), false);
  static final Row UNKNOWN = new Row(List.of(), true);

  /** No server allows more columns, and a chain of {@code SELECT *, *} would double them. */
  private static final int MAX_FIELDS = 16_384;

  static Row concat(List<Row> rows) {
    List<Field> fields = new ArrayList<>();
    boolean open = false;
    for (Row row : rows) {
      if (fields.size() + row.fields.size() > MAX_FIELDS) {
        return new Row(fields, true);
      }
      fields.addAll(row.fields);
      open |= row.open;
    }
    return new Row(fields, open);
  }

  /** With new names for its first fields. If it is open, positions tell nothing of origins. */
  Row renamed(List<Identifier> names) {
    if (names.isEmpty()) {
      return this;
    }
    List<Field> renamed = new ArrayList<>();
    for (int i = 0; i < Math.max(names.size(), fields.size()); i++) {
      Field field = at(i);
      renamed.add(i < names.size() ? field.renamed(names.get(i)) : field);
    }
    return new Row(renamed, open);
  }

  /** The field at an index, or one without name or origins if that cannot be told. */
  Field at(int index) {
    boolean known = !open && index >= 0 && index < fields.size();
    return known ? fields.get(index) : new Field(null, false, Set.of());
  }

  /** Equal fields of another identity, for a second mention of the same source. */
  Row copy() {
    return new Row(
        fields.stream().map(f -> new Field(f.name(), f.stored(), f.origins())).toList(), open);
  }

  /** Lines up another branch of a set operation. */
  Row merged(Row other) {
    List<Field> merged = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      merged.add(open ? fields.get(i) : fields.get(i).merged(other.at(i)));
    }
    return new Row(merged, open);
  }
}
