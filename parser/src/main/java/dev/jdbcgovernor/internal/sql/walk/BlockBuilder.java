package dev.jdbcgovernor.internal.sql.walk;

import dev.jdbcgovernor.internal.sql.ColumnUse;
import dev.jdbcgovernor.internal.sql.Dialect.Family;
import dev.jdbcgovernor.internal.sql.Identifier;
import dev.jdbcgovernor.internal.sql.TableName;
import dev.jdbcgovernor.internal.sql.scope.ColumnTerm;
import dev.jdbcgovernor.internal.sql.scope.Query;
import dev.jdbcgovernor.internal.sql.scope.Source;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.AllTableColumns;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.LateralSubSelect;
import net.sf.jsqlparser.statement.select.OrderByElement;
import net.sf.jsqlparser.statement.select.ParenthesedFromItem;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SelectItem;
import net.sf.jsqlparser.statement.select.TableFunction;
import org.jspecify.annotations.Nullable;

/** Gathers the sources, outputs and uses of one block. */
final class BlockBuilder {
  private final StatementWalk walk;
  private final NameEncoder names;
  private final List<Source> from = new ArrayList<>();
  private final List<Query.Output> outputs = new ArrayList<>();
  private final Map<ColumnUse, Set<ColumnTerm>> uses = new EnumMap<>(ColumnUse.class);
  private final List<Query> subqueries = new ArrayList<>();

  /** The tables of its own FROM clause, each under the name that the block knows it by. */
  private final List<NamedTable> tables = new ArrayList<>();

  record NamedTable(Identifier alias, TableName name) {}

  BlockBuilder(StatementWalk walk) {
    this.walk = walk;
    this.names = walk.names();
  }

  /** Ends the block. Its tables count as read, except those that DML took as its targets. */
  Query.Block build() {
    tables.forEach(table -> walk.noteRead(table.name()));
    List<Query.Use> allUses = new ArrayList<>();
    uses.forEach((kind, terms) -> allUses.add(new Query.Use(kind, List.copyOf(terms))));
    return new Query.Block(
        List.copyOf(from), List.copyOf(outputs), List.copyOf(allUses), List.copyOf(subqueries));
  }

  List<NamedTable> tables() {
    return tables;
  }

  void addSource(Source source) {
    if (!from.isEmpty()) {
      walk.noteJoinOrSubquery();
    }
    from.add(source);
  }

  /** Adds a DML statement's target, which is a table even if a CTE has its name. */
  void addTarget(Table table) {
    TableName name = names.table(table);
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
      Expression expression = item.getExpression();
      if (expression instanceof AllColumns all) {
        addOutput(
            null,
            List.of(
                new ColumnTerm.Star(
                    all instanceof AllTableColumns of ? names.table(of.getTable()) : null)));
      } else {
        addOutput(
            item.getAlias() == null
                ? defaultName(expression)
                : names.identifier(item.getAliasName()),
            terms(expression));
      }
    }
  }

  void addOutput(@Nullable Identifier name, List<ColumnTerm> terms) {
    outputs.add(new Query.Output(name, List.copyOf(terms)));
  }

  /** Adds the uses inside an expression, such as its aggregates, and returns its terms. */
  List<ColumnTerm> terms(@Nullable Expression expression) {
    return new ExpressionWalk(this, names, false).termsOf(expression);
  }

  /** Adds a condition, all of whose columns count. */
  void addCondition(ColumnUse kind, @Nullable Expression condition) {
    use(kind, new ExpressionWalk(this, names, true).termsOf(condition));
  }

  /** Adds an item of GROUP BY, ORDER BY or DISTINCT ON, which may refer to an output. */
  void addKey(ColumnUse kind, Expression key) {
    if (key instanceof LongValue ordinal) {
      use(kind, List.of(new ColumnTerm.Ordinal((int) ordinal.getValue())));
    } else if (key instanceof ExpressionList<?> keys) {
      keys.forEach(item -> addKey(kind, item));
    } else if (key instanceof Function grouping && isGrouping(grouping)) {
      addKey(kind, grouping.getParameters());
    } else if (kind != ColumnUse.GROUP
        && key instanceof Column column
        && column.getTableName() == null) {
      use(kind, List.of(new ColumnTerm.SortKey(names.column(column).name())));
    } else {
      use(kind, terms(key));
    }
  }

  void addOrder(@Nullable List<OrderByElement> order) {
    Nodes.orEmpty(order).forEach(element -> addKey(ColumnUse.ORDER, element.getExpression()));
  }

  void use(ColumnUse kind, List<ColumnTerm> terms) {
    if (!terms.isEmpty()) {
      uses.computeIfAbsent(kind, unused -> new LinkedHashSet<>()).addAll(terms);
    }
  }

  ColumnTerm addSubquery(Select select) {
    walk.noteJoinOrSubquery();
    subqueries.add(walk.query(select));
    return new ColumnTerm.Subquery(subqueries.size() - 1);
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
                .map(column -> names.column(column).name())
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
      source = table(table);
    } else if (item instanceof Select select) {
      walk.noteJoinOrSubquery();
      source = new Source.Derived(walk.query(select), select instanceof LateralSubSelect);
    } else if (item instanceof ParenthesedFromItem group) {
      List<Source> items = sources(group.getFromItem(), group.getJoins());
      source =
          joined(
              items.get(0),
              items.stream().skip(1).map(next -> new Source.Join(next, false, List.of())).toList());
    } else if (item instanceof TableFunction function) {
      function.getFunctions().forEach(this::terms);
      source = new Source.Opaque();
    } else {
      throw StatementWalk.unsupported(item);
    }
    return aliased(source, item.getAlias());
  }

  private Source table(Table table) {
    TableName name = names.table(table);
    Source cte = walk.cte(name);
    if (cte != null) {
      return cte;
    } else if (isDual(name)) {
      return new Source.Opaque();
    }
    Alias alias = table.getAlias();
    tables.add(
        new NamedTable(alias == null ? name.name() : names.identifier(alias.getName()), name));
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
    Identifier name = names.identifier(alias.getName());
    List<Identifier> columns =
        Nodes.orEmpty(alias.getAliasColumns()).stream()
            .map(column -> names.identifier(column.name))
            .toList();
    // The one column of a function such as unnest takes the name of its alias.
    boolean namesColumn = columns.isEmpty() && source instanceof Source.Opaque;
    return new Source.Aliased(source, name, namesColumn ? List.of(name) : columns);
  }

  /** The name that PostgreSQL gives an output with no alias. */
  private @Nullable Identifier defaultName(Expression expression) {
    if (expression instanceof Column column) {
      return names.column(column).name();
    } else if (expression instanceof CastExpression cast) {
      return defaultName(cast.getLeftExpression());
    } else if (expression instanceof ParenthesedExpressionList<?> list && list.size() == 1) {
      return defaultName(list.get(0));
    }
    return expression instanceof Function function ? names.function(function.getName()) : null;
  }

  private static boolean isGrouping(Function function) {
    return function.getParameters() != null
        && ("rollup".equalsIgnoreCase(function.getName())
            || "cube".equalsIgnoreCase(function.getName()));
  }
}
