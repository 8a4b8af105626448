package dev.jdbcgovernor.internal.sql.scope;

import dev.jdbcgovernor.internal.sql.ColumnUse;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Traces the terms of one block, whose sources and subqueries are already resolved. */
final class TermResolver {
  private final Resolution resolution;
  private final Scope scope;
  private final List<Row> subqueries;

  /** Empty while the select list itself is being resolved. */
  private Row outputs = Row.EMPTY;

  TermResolver(
      Resolution resolution, Scope scope, List<Row> subqueries, List<Query.Output> selectList) {
    this.resolution = resolution;
    this.scope = scope;
    this.subqueries = subqueries;
    this.outputs = Row.concat(selectList.stream().map(this::output).toList());
  }

  Row outputs() {
    return outputs;
  }

  void record(Query.Use use) {
    for (ColumnTerm term : use.terms()) {
      List<Field> fields = fields(term);
      boolean joins =
          use.kind() == ColumnUse.FILTER
              && term instanceof ColumnTerm.ColumnPair
              && fields.size() == 2
              && !scope.inOneSource(fields.get(0), fields.get(1));
      fields.forEach(field -> resolution.record(field, joins ? ColumnUse.JOIN : use.kind()));
    }
  }

  private Row output(Query.Output output) {
    if (output.terms().size() == 1 && output.terms().get(0) instanceof ColumnTerm.Star star) {
      return scope.star(star.table());
    }
    Set<Field.Origin> origins = new HashSet<>();
    for (ColumnTerm term : output.terms()) {
      fields(term).forEach(field -> origins.addAll(field.origins()));
    }
    return new Row(List.of(new Field(output.name(), false, origins)), false);
  }

  private List<Field> fields(ColumnTerm term) {
    if (term instanceof ColumnTerm.Column column) {
      return column(column);
    } else if (term instanceof ColumnTerm.ColumnPair pair) {
      return Stream.concat(column(pair.left()).stream(), column(pair.right()).stream()).toList();
    } else if (term instanceof ColumnTerm.SortKey key) {
      Field output = scope.find(outputs, key.name());
      return output != null ? List.of(output) : column(new ColumnTerm.Column(null, key.name()));
    } else if (term instanceof ColumnTerm.Ordinal ordinal) {
      return List.of(outputs.at(ordinal.position() - 1));
    } else if (term instanceof ColumnTerm.Subquery subquery) {
      return subqueries.get(subquery.index()).fields();
    }
    return term instanceof ColumnTerm.Star star
        ? scope.star(star.table()).fields()
        : outputs.fields();
  }

  /** A source's column wins over an output's name, which GROUP BY and HAVING may also use. */
  private List<Field> column(ColumnTerm.Column column) {
    Field field = scope.find(column);
    if (field == null && column.table() == null) {
      field = scope.find(outputs, column.name());
    }
    if (field == null) {
      resolution.recordUnknown(column.name());
      return List.of();
    }
    return List.of(field);
  }
}
