package dev.jdbcgovernor.internal.sql.scope;

import dev.jdbcgovernor.internal.sql.Identifier;
import dev.jdbcgovernor.internal.sql.QualifiedName;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A column of a source or an output of a query.
 *
 * @param stored whether the name is the catalog's, which the schema compares, or the statement's
 * @param origins the base columns that its values are made from
 */
record Field(@Nullable Identifier name, boolean stored, Set<Origin> origins) {
  record Origin(QualifiedName table, String column) {}

  static Field stored(String name, Set<Origin> origins) {
    return new Field(new Identifier(name, true), true, origins);
  }

  Field renamed(Identifier newName) {
    return new Field(newName, false, origins);
  }

  /** This field, made from another's base columns too. */
  Field merged(Field other) {
    Set<Origin> both = new HashSet<>(origins);
    both.addAll(other.origins);
    return new Field(name, stored, both);
  }
}
