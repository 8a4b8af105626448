package dev.jdbcgovernor.internal.sql.walk;

import dev.jdbcgovernor.internal.sql.Dialect.Family;
import dev.jdbcgovernor.internal.sql.Identifier;
import dev.jdbcgovernor.internal.sql.TableName;
import dev.jdbcgovernor.internal.sql.scope.Query;
import dev.jdbcgovernor.internal.sql.scope.Source;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import net.sf.jsqlparser.statement.Statement;
import net.sf.jsqlparser.statement.delete.Delete;
import net.sf.jsqlparser.statement.delete.ParenthesedDelete;
import net.sf.jsqlparser.statement.insert.Insert;
import net.sf.jsqlparser.statement.insert.ParenthesedInsert;
import net.sf.jsqlparser.statement.merge.Merge;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.WithItem;
import net.sf.jsqlparser.statement.update.ParenthesedUpdate;
import net.sf.jsqlparser.statement.update.Update;
import org.jspecify.annotations.Nullable;

/**
 * Turns JSqlParser's tree of one statement into ours, and notes the tables on the way. A name is a
 * table unless a CTE in scope has it. Syntax that the walk does not cover is an exception, since
 * passing over it could lose a table.
 */
final class StatementWalk {
  private record VisibleCte(Identifier name, int id) {}

  private final Family family;
  private final NameEncoder names;
  private final Set<TableName> reads = new LinkedHashSet<>();
  private final Set<TableName> writes = new LinkedHashSet<>();
  private final Deque<VisibleCte> visibleCtes = new ArrayDeque<>();
  private int cteCount;
  private int selectsMet;
  private boolean hasJoinOrSubquery;

  StatementWalk(Family family, NameEncoder names) {
    this.family = family;
    this.names = names;
  }

  /** Null if some of the statement's SELECTs stand where the walk does not look. */
  @Nullable ParsedQuery walk(Statement statement, int selects) {
    Query root = query(statement);
    return selectsMet < selects ? null : new ParsedQuery(root, reads, writes, hasJoinOrSubquery);
  }

  Family family() {
    return family;
  }

  NameEncoder names() {
    return names;
  }

  Query query(Statement statement) {
    if (statement instanceof Select select) {
      selectsMet += select instanceof PlainSelect ? 1 : 0;
      return with(select.getWithItemsList(), () -> new SelectWalk(this).select(select));
    } else if (statement instanceof Insert outer) {
      Insert insert = outer instanceof ParenthesedInsert nested ? nested.getInsert() : outer;
      return with(insert.getWithItemsList(), () -> new DmlWalk(this).insert(insert));
    } else if (statement instanceof Update outer) {
      Update update = outer instanceof ParenthesedUpdate nested ? nested.getUpdate() : outer;
      return with(update.getWithItemsList(), () -> new DmlWalk(this).update(update));
    } else if (statement instanceof Delete outer) {
      Delete delete = outer instanceof ParenthesedDelete nested ? nested.getDelete() : outer;
      return with(delete.getWithItemsList(), () -> new DmlWalk(this).delete(delete));
    } else if (statement instanceof Merge merge) {
      return with(merge.getWithItemsList(), () -> new DmlWalk(this).merge(merge));
    }
    throw unsupported(statement);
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
    reads.add(table);
  }

  void noteWrite(TableName table) {
    writes.add(table);
  }

  void noteJoinOrSubquery() {
    hasJoinOrSubquery = true;
  }

  static UnsupportedOperationException unsupported(Object node) {
    return new UnsupportedOperationException(node.getClass().getName());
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
      ctes.add(new Query.Cte(id, columns(item), query(item.getParenthesedStatement())));
      if (!recursive) {
        addVisibleCte(item, id);
      }
    }
    Query query = new Query.With(List.copyOf(ctes), body.get());
    items.forEach(item -> visibleCtes.pop());
    return query;
  }

  private void addVisibleCte(WithItem<?> item, int id) {
    visibleCtes.push(new VisibleCte(names.identifier(item.getAliasName()), id));
  }

  private List<Identifier> columns(WithItem<?> item) {
    return Nodes.orEmpty(item.getWithItemList()).stream()
        .map(column -> names.identifier(column.getExpression().toString()))
        .toList();
  }
}
