package dev.jdbcgovernor.internal.sql.walk;

import dev.jdbcgovernor.internal.sql.ColumnUse;
import dev.jdbcgovernor.internal.sql.Dialect.Family;
import dev.jdbcgovernor.internal.sql.Identifier;
import dev.jdbcgovernor.internal.sql.TableName;
import dev.jdbcgovernor.internal.sql.lexer.Tokens;
import dev.jdbcgovernor.internal.sql.scope.ColumnTerm;
import dev.jdbcgovernor.internal.sql.scope.Query;
import dev.jdbcgovernor.internal.sql.scope.Source;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.LateralSubSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SelectItem;
import net.sf.jsqlparser.statement.select.TableFunction;
import org.jspecify.annotations.Nullable;

/** Gathers the sources, outputs and uses of one block. */
final class BlockBuilder {
  private final StatementWalk walk;
  private final Placeholders placeholders;
  private final List<Source> from = new ArrayList<>();
  private final List<Query.Output> outputs = new ArrayList<>();
  private final Map<ColumnUse, Set<ColumnTerm>> uses = new EnumMap<>(ColumnUse.class);
  private final List<Query> subqueries = new ArrayList<>();

  /** A generated condition may repeat one subquery thousands of times. */
  private final Map<Tokens, ColumnTerm> subqueryTerms = new HashMap<>();

  /** The tables of its own FROM clause, each under the name that the block knows it by. */
  private final List<NamedTable> tables = new ArrayList<>();

  private boolean hasUnknownSource;

  record NamedTable(Identifier alias, TableName name) {}

  BlockBuilder(StatementWalk walk) {
    this.walk = walk;
    this.placeholders = walk.placeholders();
  }

  /** Ends the block. Its tables count as read, except those that DML took as its targets. */
  Query.Block build() {
    tables.forEach(table -> walk.noteRead(table.name()));
    List<Query.Use> allUses = new ArrayList<>();
    uses.forEach((kind, terms) -> allUses.add(new Query.Use(kind, List.copyOf(terms))));
    return new Query.Block(
        List.copyOf(from), List.copyOf(outputs), List.copyOf(allUses), List.copyOf(subqueries));
  }

  Family family() {
    return walk.family();
  }

  List<NamedTable> tables() {
    return tables;
  }

  boolean hasUnknownSource() {
    return hasUnknownSource;
  }

  void addSource(Source source) {
    if (!from.isEmpty()) {
      walk.noteJoinOrSubquery();
    }
    from.add(source);
  }

  /** Adds a DML statement's target, which is a table even if a CTE has its name. */
  void addTarget(Table table) {
    TableName name = placeholders.table(table);
    walk.noteWrite(name);
    addSource(aliased(new Source.Table(name), table.getAlias()));
  }

  void addFrom(@Nullable FromItem first, @Nullable List<Join> joins) {
    if (first != null) {
      sources(first, joins).forEach(this::addSource);
    }
  }

  void addOutputs(@Nullable List<SelectItem<?>> items) {
    for (SelectItem<?> item : Nodes.orEmpty(items)) {
      if (item.getExpression() instanceof AllColumns) {
        addAllColumns();
      } else {
        Clauses.items(placeholders.expressions(item)).forEach(this::addOutput);
      }
    }
  }

  void addAllColumns() {
    outputs.add(new Query.Output(null, List.of(new ColumnTerm.Star(null))));
  }

  private void addOutput(Tokens item) {
    if (item.is(0, "*") || item.startWith(item.afterName(0), ".", "*")) {
      outputs.add(new Query.Output(null, List.of(new ColumnTerm.Star(item.tableName(0)))));
      return;
    }
    ExpressionReader reader = new ExpressionReader(this, item, false, 0);
    List<ColumnTerm> terms = List.copyOf(reader.read());
    outputs.add(
        new Query.Output(reader.alias() != null ? reader.alias() : defaultName(item), terms));
  }

  /** Adds the subqueries, comparisons and aggregates in expressions that are no use themselves. */
  void addValues(@Nullable Expression node) {
    if (node != null) {
      addValues(placeholders.expressions(node));
    }
  }

  void addValues(Tokens expressions) {
    new ExpressionReader(this, expressions, false, 0).read();
  }

  /** Adds a condition, all of whose columns count. */
  void addCondition(ColumnUse kind, @Nullable Expression node) {
    if (node != null) {
      use(kind, new ExpressionReader(this, placeholders.expressions(node), true, 0).read());
    }
  }

  /** Adds the items of GROUP BY, ORDER BY or DISTINCT ON, which may refer to outputs. */
  void addKeys(ColumnUse kind, @Nullable Collection<?> nodes) {
    Nodes.orEmpty(nodes).forEach(node -> addKeys(kind, placeholders.expressions(node), 0));
  }

  private void addKeys(ColumnUse kind, Tokens list, int depth) {
    for (Tokens key : Clauses.items(list)) {
      int opening = key.skip(0, "distinct", "all", "rollup", "cube", "grouping", "sets");
      boolean isAlone = key.size() == 1 || key.isAny(1, "asc", "desc", "nulls", "using", "with");
      if (key.is(opening, "(")
          && key.after(opening) == key.size()
          && !Clauses.isQuery(key.inside(opening))
          && depth < ExpressionReader.MAX_DEPTH) {
        addKeys(kind, key.inside(opening), depth + 1);
      } else if (key.isOrdinal(0)) {
        use(kind, List.of(new ColumnTerm.Ordinal(Integer.parseInt(key.text(0)))));
      } else if (kind != ColumnUse.GROUP && isAlone && key.isName(0)) {
        use(kind, List.of(new ColumnTerm.SortKey(column(key.slice(0, 1)).name())));
      } else {
        use(kind, new ExpressionReader(this, key, false, depth).read());
      }
    }
  }

  /** Adds what stands in the parentheses of OVER or of a WINDOW clause. */
  void addWindow(Tokens window, int depth) {
    // The window that this one builds on has its columns counted where it is defined.
    int start = window.find(0, "partition", "order");
    int frame = window.find(start, "rows", "range", "groups");
    while (frame < window.size() && !Clauses.followsOperand(window, frame)) {
      frame = window.find(frame + 1, "rows", "range", "groups");
    }
    Tokens keys = window.slice(start, frame);
    use(ColumnUse.WINDOW, new ExpressionReader(this, keys, false, depth).read());
  }

  void use(ColumnUse kind, List<ColumnTerm> terms) {
    if (!terms.isEmpty()) {
      uses.computeIfAbsent(kind, unused -> new LinkedHashSet<>()).addAll(terms);
    }
  }

  ColumnTerm.Column column(Tokens name) {
    return walk.column(name);
  }

  ColumnTerm addSubquery(Tokens query) {
    walk.noteJoinOrSubquery();
    ColumnTerm term = subqueryTerms.get(query);
    if (term != null) {
      walk.noteRepeated(query);
      return term;
    }
    subqueries.add(walk.subquery(query));
    term = new ColumnTerm.Subquery(subqueries.size() - 1);
    subqueryTerms.put(query, term);
    return term;
  }

  /** One source for each comma-separated item, since a comma binds less tightly than JOIN. */
  private List<Source> sources(FromItem first, @Nullable List<Join> joins) {
    List<Source> items = new ArrayList<>();
    Source leftmost = source(first);
    List<Source.Join> chain = new ArrayList<>();
    for (Join join : Nodes.orEmpty(joins)) {
      walk.noteJoinOrSubquery();
      Source right = source(join.getFromItem());
      if (join.isSimple()) {
        items.add(joined(leftmost, chain));
        leftmost = right;
        chain.clear();
      } else {
        List<Identifier> using =
            Nodes.orEmpty(join.getUsingColumns()).stream()
                .map(column -> placeholders.name(column.getColumnName()))
                .toList();
        chain.add(new Source.Join(right, join.isNatural(), using));
      }
      Nodes.orEmpty(join.getOnExpressions()).forEach(on -> addCondition(ColumnUse.JOIN, on));
    }
    items.add(joined(leftmost, chain));
    return items;
  }

  private static Source joined(Source first, List<Source.Join> rest) {
    return rest.isEmpty() ? first : new Source.Joins(first, List.copyOf(rest));
  }

  private Source source(FromItem item) {
    Source source;
    if (item instanceof Table table) {
      Tokens group = placeholders.part(Placeholders.Kind.SOURCES, table.getName());
      source = group == null ? table(table) : walk.sources(group, this::group);
      hasUnknownSource |= source instanceof Source.Unknown;
    } else if (item instanceof Select select) {
      walk.noteJoinOrSubquery();
      source = new Source.Derived(walk.query(select), select instanceof LateralSubSelect);
    } else if (item instanceof TableFunction function) {
      addValues(function.getFunction().getParameters());
      source = new Source.Opaque();
    } else {
      throw new UnsupportedSyntaxException();
    }
    return aliased(source, item.getAlias());
  }

  private Source group(PlainSelect select) {
    List<Source> items = sources(select.getFromItem(), select.getJoins());
    return joined(
        items.get(0),
        items.stream().skip(1).map(next -> new Source.Join(next, false, List.of())).toList());
  }

  private Source table(Table table) {
    TableName name = placeholders.table(table);
    Source cte = walk.cte(name);
    if (cte != null) {
      return cte;
    } else if (isDual(name)) {
      return new Source.Opaque();
    }
    Alias alias = table.getAlias();
    tables.add(
        new NamedTable(alias == null ? name.name() : placeholders.name(alias.getName()), name));
    return new Source.Table(name);
  }

  private boolean isDual(TableName name) {
    return walk.family() != Family.POSTGRESQL
        && name.schema() == null
        && !name.name().quoted()
        && name.name().text().equalsIgnoreCase("dual");
  }

  private Source aliased(Source source, @Nullable Alias alias) {
    if (alias == null) {
      return source;
    }
    Identifier name = placeholders.name(alias.getName());
    List<Identifier> columns =
        Nodes.orEmpty(alias.getAliasColumns()).stream()
            .map(column -> placeholders.name(column.name))
            .toList();
    // The one column of a function such as unnest takes the name of its alias.
    boolean namesColumn = columns.isEmpty() && source instanceof Source.Opaque;
    return new Source.Aliased(source, name, namesColumn ? List.of(name) : columns);
  }

  /** The name that PostgreSQL gives an output with no alias: its column's or its function's. */
  private static @Nullable Identifier defaultName(Tokens item) {
    int start = item.skip(0, "(", "cast");
    int end = item.afterName(start);
    boolean isWhole = end == item.size() || item.isAny(end, ")", "(", "[", "::", "as", "collate");
    return end > start && isWhole ? item.identifier(end - 1) : null;
  }
}
