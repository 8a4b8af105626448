package dev.jdbcgovernor.internal.sql.scope;

import dev.jdbcgovernor.internal.sql.Identifier;
import dev.jdbcgovernor.internal.sql.TableName;
import java.util.List;

/** An item of a FROM clause. */
public sealed interface Source {
  record Table(TableName name) implements Source {}

  record CteReference(int id) implements Source {}

  record Derived(Query query, boolean lateral) implements Source {}

  /** A function or the like, whose columns come from no table that we know. */
  record Opaque() implements Source {}

  /** One that was not understood, and may have any column. */
  record Unknown() implements Source {}

  /** Joined sources, in parentheses or not. */
  record Joins(Source first, List<Join> rest) implements Source {}

  /** The right side of a join. Its ON condition is a use of the enclosing block. */
  record Join(Source source, boolean natural, List<Identifier> using) {}

  /** A source under another name, perhaps with new names for its first columns. */
  record Aliased(Source source, Identifier alias, List<Identifier> columns) implements Source {}
}
