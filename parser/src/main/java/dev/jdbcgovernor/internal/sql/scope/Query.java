package dev.jdbcgovernor.internal.sql.scope;

import dev.jdbcgovernor.internal.sql.ColumnUse;
import dev.jdbcgovernor.internal.sql.Identifier;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query reduced to what names mean and how columns are used. DML is a {@link Block} whose first
 * source is its target and whose outputs are those of RETURNING.
 */
public sealed interface Query {
  /**
   * One SELECT: a scope.
   *
   * @param subqueries all that see this block's sources, whether or not a term has their outputs
   */
  record Block(List<Source> from, List<Output> outputs, List<Use> uses, List<Query> subqueries)
      implements Query {}

  /**
   * Branches whose outputs line up by position.
   *
   * @param compared for each branch, whether its rows are compared: by anything but UNION ALL
   */
  record SetOperation(List<Query> branches, List<Boolean> compared) implements Query {}

  record With(List<Cte> ctes, Query body) implements Query {}

  /**
   * A common table expression.
   *
   * @param id unique in its root query
   * @param columns new names for its first outputs
   */
  record Cte(int id, List<Identifier> columns, Query query) {
    /** The id of one that no source refers to. */
    public static final int UNNAMED = -1;
  }

  /** An item of a select list. A lone {@link ColumnTerm.Star} stands for several. */
  record Output(@Nullable Identifier name, List<ColumnTerm> terms) {}

  /** The terms of a clause, a comparison or an aggregate, and what it does with them. */
  record Use(ColumnUse kind, List<ColumnTerm> terms) {}
}
