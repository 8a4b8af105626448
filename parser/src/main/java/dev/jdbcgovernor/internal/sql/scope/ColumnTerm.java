package dev.jdbcgovernor.internal.sql.scope;

import dev.jdbcgovernor.internal.sql.Identifier;
import dev.jdbcgovernor.internal.sql.TableName;
import org.jspecify.annotations.Nullable;

/** A part of an expression that can lead to columns. */
public sealed interface ColumnTerm {
  record Column(@Nullable TableName table, Identifier name) implements ColumnTerm {}

  /** A bare name in ORDER BY or DISTINCT ON, where an output wins over a source's column. */
  record SortKey(Identifier name) implements ColumnTerm {}

  /** The output at a position, counted from 1. */
  record Ordinal(int position) implements ColumnTerm {}

  record AllOutputs() implements ColumnTerm {}

  /** {@code *} or {@code t.*}. */
  record Star(@Nullable TableName table) implements ColumnTerm {}

  /** The outputs of the block's subquery at this index. */
  record Subquery(int index) implements ColumnTerm {}

  /** Two columns compared with each other: a join if they are of different sources. */
  record ColumnPair(Column left, Column right) implements ColumnTerm {}
}
