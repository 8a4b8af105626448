package dev.jdbcgovernor.internal.sql;

/** Why a column is a predicate column. */
public enum ColumnUse {
  /** In WHERE or HAVING, or in a comparison elsewhere. */
  FILTER,
  /** In ON, USING or a natural join, or compared with a column of another table. */
  JOIN,
  GROUP,
  ORDER,
  DISTINCT,
  /** In a window's PARTITION BY or ORDER BY. */
  WINDOW,
  /** An output of a set operation that compares rows: any but UNION ALL. */
  SET_OPERATION,
  /** An aggregate's argument. */
  AGGREGATE
}
