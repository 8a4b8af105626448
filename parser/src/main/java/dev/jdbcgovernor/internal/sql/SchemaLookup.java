package dev.jdbcgovernor.internal.sql;

import org.jspecify.annotations.Nullable;

/** The tables and views that a session sees. */
public interface SchemaLookup {
  /** What the server would take this name for, or null if it is not known. */
  @Nullable Relation find(TableName name);

  /** Whether a column name in a statement means the column that the server stores as given. */
  boolean sameName(Identifier written, String stored);
}
