package dev.jdbcgovernor.internal.sql;

import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;

/** A base table's column whose statistics can change a statement's plan. */
public record PredicateColumn(QualifiedName table, String column, Set<ColumnUse> uses) {
  public PredicateColumn {
    Set<ColumnUse> ordered = EnumSet.noneOf(ColumnUse.class);
    ordered.addAll(uses);
    uses = Collections.unmodifiableSet(ordered);
  }
}
