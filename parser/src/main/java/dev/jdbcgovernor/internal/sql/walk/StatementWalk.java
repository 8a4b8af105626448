package dev.jdbcgovernor.internal.sql.walk;

import dev.jdbcgovernor.internal.sql.Dialect.Family;
import dev.jdbcgovernor.internal.sql.Identifier;
import dev.jdbcgovernor.internal.sql.TableName;
import dev.jdbcgovernor.internal.sql.lexer.Tokens;
import dev.jdbcgovernor.internal.sql.scope.ColumnTerm;
import dev.jdbcgovernor.internal.sql.scope.Query;
import dev.jdbcgovernor.internal.sql.scope.Source;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import net.sf.jsqlparser.statement.Statement;
import net.sf.jsqlparser.statement.delete.Delete;
import net.sf.jsqlparser.statement.insert.Insert;
import net.sf.jsqlparser.statement.merge.Merge;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.WithItem;
import net.sf.jsqlparser.statement.update.Update;
import org.jspecify.annotations.Nullable;

/**
 * Turns one statement into our tree, and notes its tables on the way. A name is a table unless a
 * CTE in scope has it.
 *
 * <p>JSqlParser parses each nested query and each group of joins by itself, when the walk comes to
 * its placeholder. One that is not understood costs only itself: it is handed back as unparsed.
 */
final class StatementWalk {
  private static final int MAX_DEPTH = 64;

  /** The time to resolve a tree can grow with the square of this. */
  private static final int MAX_COLUMNS = 16_384;

  private static final Query UNKNOWN_QUERY =
      new Query.Block(
          List.of(new Source.Unknown()),
          List.of(new Query.Output(null, List.of(new ColumnTerm.Star(null)))),
          List.of(),
          List.of());

  private record VisibleCte(Identifier name, int id) {}

  private final QueryParser parser;
  private final Family family;
  private final Placeholders placeholders = new Placeholders();
  private final Set<TableName> fromTables = new LinkedHashSet<>();
  private final Set<TableName> subqueryTables = new LinkedHashSet<>();
  private final Set<TableName> writes = new LinkedHashSet<>();
  private final List<Tokens> unparsed = new ArrayList<>();
  private final Deque<VisibleCte> visibleCtes = new ArrayDeque<>();

  /** One instance for each column, since the tree is cached and a query repeats its columns. */
  private final Map<Tokens, ColumnTerm.Column> columns = new HashMap<>();

  private int cteCount;
  private int depth;
  private int subqueryDepth;
  private int selectsMet;
  private boolean hasJoinOrSubquery;

  StatementWalk(QueryParser parser) {
    this.parser = parser;
    this.family = parser.family();
  }

  ParsedQuery walk(Tokens statement) {
    Query root = query(statement);
    // A SELECT stands where the walk does not look, and passing over it would lose its tables.
    if (selectsMet < selectsIn(statement)) {
      unparsed.add(statement);
    }
    return new ParsedQuery(root, fromTables, subqueryTables, writes, hasJoinOrSubquery, unparsed);
  }

  Family family() {
    return family;
  }

  Placeholders placeholders() {
    return placeholders;
  }

  Query query(Tokens query) {
    return parsed(
        query,
        () -> query(parse(ParserInput.ofStatement(query, family, placeholders))),
        UNKNOWN_QUERY);
  }

  /** A query inside an expression. */
  Query subquery(Tokens query) {
    subqueryDepth++;
    Query subquery = query(query);
    subqueryDepth--;
    return subquery;
  }

  /** Reads joined tables. The reader gets a query that selects from them. */
  Source sources(Tokens group, Function<PlainSelect, Source> reader) {
    return parsed(
        group,
        () -> reader.apply((PlainSelect) parse(ParserInput.ofSources(group, family, placeholders))),
        new Source.Unknown());
  }

  private <T> T parsed(Tokens part, Supplier<T> reading, T otherwise) {
    int selectsBefore = selectsMet;
    int ctesBefore = visibleCtes.size();
    depth++;
    try {
      if (depth <= MAX_DEPTH) {
        return reading.get();
      }
    } catch (RuntimeException notUnderstood) {
      while (visibleCtes.size() > ctesBefore) {
        visibleCtes.pop();
      }
    } finally {
      depth--;
    }
    unparsed.add(part);
    selectsMet = selectsBefore + selectsIn(part);
    return otherwise;
  }

  private Statement parse(ParserInput input) {
    selectsMet += input.selects();
    return parser.parse(input);
  }

  private static int selectsIn(Tokens tokens) {
    int count = 0;
    for (int i = 0; i < tokens.size(); i++) {
      count += tokens.is(i, "select") && !tokens.isAny(i - 1, ".", "as") ? 1 : 0;
    }
    return count;
  }

  Query query(Statement statement) {
    if (statement instanceof Select select) {
      return with(select.getWithItemsList(), () -> new SelectWalk(this).select(select));
    } else if (statement instanceof Insert insert) {
      return with(insert.getWithItemsList(), () -> new DmlWalk(this).insert(insert));
    } else if (statement instanceof Update update) {
      return with(update.getWithItemsList(), () -> new DmlWalk(this).update(update));
    } else if (statement instanceof Delete delete) {
      return with(delete.getWithItemsList(), () -> new DmlWalk(this).delete(delete));
    } else if (statement instanceof Merge merge) {
      return with(merge.getWithItemsList(), () -> new DmlWalk(this).merge(merge));
    }
    throw new UnsupportedSyntaxException();
  }

  /** The column that a dot-separated name means. */
  ColumnTerm.Column column(Tokens name) {
    if (columns.size() >= MAX_COLUMNS) {
      throw new UnsupportedSyntaxException();
    }
    int last = name.size() - 1;
    return columns.computeIfAbsent(
        name,
        unused -> new ColumnTerm.Column(name.slice(0, last).tableName(0), name.identifier(last)));
  }

  /** Notes a query that need not be read, because an equal one in the same place has been. */
  void noteRepeated(Tokens query) {
    selectsMet += selectsIn(query);
  }

  /** The CTE in scope that has this name, if any. */
  @Nullable Source cte(TableName name) {
    for (VisibleCte cte : visibleCtes) {
      if (name.schema() == null && family.sameName(cte.name(), name.name())) {
        return new Source.Aliased(new Source.CteReference(cte.id()), name.name(), List.of());
      }
    }
    return null;
  }

  void noteRead(TableName table) {
    (subqueryDepth == 0 ? fromTables : subqueryTables).add(table);
  }

  void noteWrite(TableName table) {
    writes.add(table);
  }

  void noteJoinOrSubquery() {
    hasJoinOrSubquery = true;
  }

  private Query with(@Nullable List<WithItem<?>> items, Supplier<Query> body) {
    if (items == null || items.isEmpty()) {
      return body.get();
    }
    noteJoinOrSubquery();
    int firstId = cteCount;
    cteCount += items.size();
    // Under RECURSIVE each CTE sees them all; otherwise only those before it.
    boolean recursive = items.stream().anyMatch(WithItem::isRecursive);
    for (int i = 0; recursive && i < items.size(); i++) {
      addVisibleCte(items.get(i), firstId + i);
    }
    List<Query.Cte> ctes = new ArrayList<>();
    for (WithItem<?> item : items) {
      int id = firstId + ctes.size();
      ctes.add(new Query.Cte(id, columnNames(item), query(item.getParenthesedStatement())));
      if (!recursive) {
        addVisibleCte(item, id);
      }
    }
    Query query = new Query.With(List.copyOf(ctes), body.get());
    items.forEach(item -> visibleCtes.pop());
    return query;
  }

  private void addVisibleCte(WithItem<?> item, int id) {
    visibleCtes.push(new VisibleCte(placeholders.name(item.getAliasName()), id));
  }

  private List<Identifier> columnNames(WithItem<?> item) {
    return Nodes.orEmpty(item.getWithItemList()).stream()
        .map(column -> placeholders.name(column.getExpression().toString()))
        .toList();
  }
}
