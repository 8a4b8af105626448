package dev.jdbcgovernor.internal.sql.scope;

import dev.jdbcgovernor.internal.sql.ColumnUse;
import dev.jdbcgovernor.internal.sql.Dialect.Family;
import dev.jdbcgovernor.internal.sql.Identifier;
import dev.jdbcgovernor.internal.sql.Relation;
import dev.jdbcgovernor.internal.sql.SchemaLookup;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Works out the rows of one root query and its sources, from the inside out. Each node is resolved
 * once, and records its uses as it is.
 */
final class QueryResolver {
  private final Resolution resolution;
  private final Family family;
  private final SchemaLookup schema;
  private final Map<Integer, Row> ctes = new HashMap<>();

  QueryResolver(Resolution resolution, Family family, SchemaLookup schema) {
    this.resolution = resolution;
    this.family = family;
    this.schema = schema;
  }

  Row resolve(Query query, @Nullable Scope outer) {
    if (query instanceof Query.Block block) {
      return block(block, outer);
    } else if (query instanceof Query.SetOperation operation) {
      return setOperation(operation, outer, null);
    }
    Query.With with = (Query.With) query;
    for (Query.Cte cte : with.ctes()) {
      Row row =
          cte.query() instanceof Query.SetOperation operation
              ? setOperation(operation, outer, cte)
              : resolve(cte.query(), outer);
      ctes.put(cte.id(), row.renamed(cte.columns()));
    }
    return resolve(with.body(), outer);
  }

  private Row block(Query.Block block, @Nullable Scope outer) {
    Scope scope = new Scope(outer, family, schema);
    for (Source source : block.from()) {
      add(source, scope, true);
    }
    List<Row> subqueries = block.subqueries().stream().map(query -> resolve(query, scope)).toList();
    TermResolver terms = new TermResolver(resolution, scope, subqueries, block.outputs());
    block.uses().forEach(terms::record);
    return terms.outputs();
  }

  /** In a recursive CTE, a branch sees the CTE as the branches before it. */
  private Row setOperation(
      Query.SetOperation operation, @Nullable Scope outer, Query.@Nullable Cte cte) {
    Row result = Row.EMPTY;
    for (int i = 0; i < operation.branches().size(); i++) {
      Row branch = resolve(operation.branches().get(i), outer);
      if (operation.compared().get(i)) {
        branch.fields().forEach(field -> resolution.record(field, ColumnUse.SET_OPERATION));
      }
      result = i == 0 ? branch : result.merged(branch);
      if (cte != null) {
        ctes.put(cte.id(), result.renamed(cte.columns()));
      }
    }
    return result;
  }

  /** Pushes the source's row. A table that has an alias is not bound under its own name. */
  private void add(Source source, Scope scope, boolean bindsOwnName) {
    if (source instanceof Source.Table table) {
      Relation relation = schema.find(table.name());
      Row row = relation == null ? Row.UNKNOWN : resolution.rowOf(relation);
      scope.push(row);
      if (bindsOwnName) {
        scope.bind(table.name().name(), relation == null ? null : relation.name(), row);
      }
    } else if (source instanceof Source.Aliased aliased) {
      add(aliased.source(), scope, false);
      Row row = scope.pop().renamed(aliased.columns());
      scope.push(row);
      scope.bind(aliased.alias(), null, row);
    } else if (source instanceof Source.Joins joins) {
      add(joins.first(), scope, true);
      joins.rest().forEach(join -> join(join, scope));
    } else if (source instanceof Source.Derived derived) {
      scope.push(resolve(derived.query(), derived.lateral() ? scope : scope.outer()));
    } else if (source instanceof Source.CteReference reference) {
      scope.push(ctes.getOrDefault(reference.id(), Row.UNKNOWN).copy());
    } else {
      scope.push(source instanceof Source.Unknown ? Row.UNKNOWN : Row.EMPTY);
    }
  }

  /** Replaces the last row with its join, in which the common columns come first and once. */
  private void join(Source.Join join, Scope scope) {
    add(join.source(), scope, true);
    Row right = scope.pop();
    Row left = scope.pop();
    List<Field> common = new ArrayList<>();
    List<Field> leftOnly = new ArrayList<>(left.fields());
    List<Field> rightOnly = new ArrayList<>(right.fields());
    for (Identifier name : join.natural() ? commonNames(left, right, scope) : join.using()) {
      Field inLeft = scope.find(left, name);
      Field inRight = scope.find(right, name);
      Field field = inLeft == null ? inRight : inRight == null ? inLeft : inLeft.merged(inRight);
      if (field == null) {
        resolution.recordUnknown(name);
        continue;
      }
      resolution.record(field, ColumnUse.JOIN);
      common.add(field);
      leftOnly.remove(inLeft);
      rightOnly.remove(inRight);
    }
    scope.push(
        Row.concat(
            List.of(
                new Row(common, false),
                new Row(leftOnly, left.open()),
                new Row(rightOnly, right.open()))));
  }

  private static List<Identifier> commonNames(Row left, Row right, Scope scope) {
    List<Identifier> names = new ArrayList<>();
    for (Field field : left.fields()) {
      if (field.name() != null && scope.find(right, field.name()) != null) {
        names.add(field.name());
      }
    }
    return names;
  }
}
