package dev.jdbcgovernor.internal.sql.scope;

import dev.jdbcgovernor.internal.sql.ColumnUse;
import dev.jdbcgovernor.internal.sql.Identifier;
import dev.jdbcgovernor.internal.sql.PredicateColumn;
import dev.jdbcgovernor.internal.sql.QualifiedName;
import dev.jdbcgovernor.internal.sql.Relation;
import dev.jdbcgovernor.internal.sql.SchemaLookup;
import dev.jdbcgovernor.internal.sql.View;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;

/** The predicate columns of one statement under one schema, and the views met on the way. */
public final class Resolution {
  private static final int MAX_VIEW_DEPTH = 32;
  private static final Comparator<Field.Origin> ORDER =
      Comparator.comparing(Field.Origin::table).thenComparing(Field.Origin::column);

  private final Function<View, ScopeTree> definitions;
  private final Map<Field.Origin, Set<ColumnUse>> uses = new TreeMap<>(ORDER);
  private final Map<QualifiedName, Row> views = new HashMap<>();
  private final Set<String> unknownColumns = new TreeSet<>();
  private int viewDepth;

  private Resolution(Function<View, ScopeTree> definitions) {
    this.definitions = definitions;
  }

  public static Resolution of(
      ScopeTree tree, SchemaLookup schema, Function<View, ScopeTree> definitions) {
    Resolution resolution = new Resolution(definitions);
    resolution.resolve(tree, schema);
    return resolution;
  }

  public List<PredicateColumn> predicateColumns() {
    return uses.entrySet().stream()
        .map(
            use -> new PredicateColumn(use.getKey().table(), use.getKey().column(), use.getValue()))
        .toList();
  }

  /** The column names that matched nothing. */
  public Set<String> unknownColumns() {
    return Collections.unmodifiableSet(unknownColumns);
  }

  void record(Field field, ColumnUse use) {
    for (Field.Origin origin : field.origins()) {
      uses.computeIfAbsent(origin, unused -> EnumSet.noneOf(ColumnUse.class)).add(use);
    }
  }

  void recordUnknown(Identifier column) {
    unknownColumns.add(column.text());
  }

  /** A new row for each mention of a relation. */
  Row rowOf(Relation relation) {
    View view = relation.view();
    Row definition = view == null ? null : outputsOf(relation.name(), view);
    List<Field> fields = new ArrayList<>();
    for (String column : relation.columns()) {
      Set<Field.Origin> origins =
          definition == null
              ? Set.of(new Field.Origin(relation.name(), column))
              : definition.at(fields.size()).origins();
      fields.add(Field.stored(column, origins));
    }
    return new Row(fields, false);
  }

  private Row outputsOf(QualifiedName name, View view) {
    Row known = views.get(name);
    if (known != null || viewDepth == MAX_VIEW_DEPTH) {
      return known != null ? known : Row.UNKNOWN;
    }
    views.put(name, Row.UNKNOWN); // What a cycle of views finds.
    viewDepth++;
    Row outputs = resolve(definitions.apply(view), view.schema());
    viewDepth--;
    views.put(name, outputs);
    return outputs;
  }

  private Row resolve(ScopeTree tree, SchemaLookup schema) {
    Row outputs = Row.UNKNOWN;
    for (Query root : tree.roots()) {
      outputs = new QueryResolver(this, tree.family(), schema).resolve(root, null);
    }
    return outputs;
  }
}
