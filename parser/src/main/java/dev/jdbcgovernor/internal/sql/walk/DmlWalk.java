package dev.jdbcgovernor.internal.sql.walk;

import dev.jdbcgovernor.internal.sql.ColumnUse;
import dev.jdbcgovernor.internal.sql.Dialect.Family;
import dev.jdbcgovernor.internal.sql.Identifier;
import dev.jdbcgovernor.internal.sql.TableName;
import dev.jdbcgovernor.internal.sql.lexer.Tokens;
import dev.jdbcgovernor.internal.sql.scope.Query;
import java.util.Collection;
import java.util.List;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.ReturningClause;
import net.sf.jsqlparser.statement.delete.Delete;
import net.sf.jsqlparser.statement.insert.Insert;
import net.sf.jsqlparser.statement.insert.InsertConflictAction;
import net.sf.jsqlparser.statement.merge.Merge;
import net.sf.jsqlparser.statement.merge.MergeOperation;
import net.sf.jsqlparser.statement.merge.MergeUpdate;
import net.sf.jsqlparser.statement.select.OrderByElement;
import net.sf.jsqlparser.statement.update.Update;
import net.sf.jsqlparser.statement.update.UpdateSet;
import org.jspecify.annotations.Nullable;

/** Walks one INSERT, UPDATE, DELETE or MERGE, below its WITH clause. */
final class DmlWalk {
  private final StatementWalk walk;
  private final BlockBuilder block;

  DmlWalk(StatementWalk walk) {
    this.walk = walk;
    this.block = new BlockBuilder(walk);
  }

  Query insert(Insert insert) {
    block.addTarget(insert.getTable());
    assignments(insert.getSetUpdateSets());
    assignments(insert.getDuplicateUpdateSets());
    InsertConflictAction onConflict = insert.getConflictAction();
    if (onConflict != null) {
      assignments(onConflict.getUpdateSets());
      block.addCondition(ColumnUse.FILTER, onConflict.getWhereExpression());
    }
    block.addOutputs(insert.getReturningClause());
    if (insert.getSelect() == null) {
      return block.build();
    }
    // The source does not see the target, just as a CTE that nothing refers to would not.
    Query.Cte source = new Query.Cte(Query.Cte.UNNAMED, List.of(), walk.query(insert.getSelect()));
    return new Query.With(List.of(source), block.build());
  }

  Query update(Update update) {
    if (!Nodes.orEmpty(update.getStartJoins()).isEmpty()) {
      block.addFrom(update.getTable(), update.getStartJoins());
      writeAssignedTables(update.getUpdateSets());
    } else {
      block.addFrom(update.getFromItem(), update.getJoins());
      addTarget(update.getTable());
    }
    assignments(update.getUpdateSets());
    return finish(update.getWhere(), update.getOrderByElements(), update.getReturningClause());
  }

  Query delete(Delete delete) {
    Collection<Table> targets = Nodes.orEmpty(delete.getTables());
    if (!targets.isEmpty()) {
      block.addFrom(delete.getTable(), null);
      targets.forEach(this::addTarget);
    } else if (Nodes.orEmpty(delete.getJoins()).isEmpty()) {
      block.addTarget(delete.getTable());
    } else {
      throw new UnsupportedSyntaxException();
    }
    return finish(delete.getWhere(), delete.getOrderByElements(), delete.getReturningClause());
  }

  /** {@link ParserInput} has written every action as an UPDATE. */
  Query merge(Merge merge) {
    block.addTarget(merge.getTable());
    block.addFrom(merge.getFromItem(), null);
    block.addCondition(ColumnUse.JOIN, merge.getOnCondition());
    for (MergeOperation operation : Nodes.orEmpty(merge.getOperations())) {
      MergeUpdate action = (MergeUpdate) operation;
      assignments(action.getUpdateSets());
      block.addCondition(ColumnUse.FILTER, action.getAndPredicate());
      block.addCondition(ColumnUse.FILTER, action.getWhereCondition());
    }
    return finish(null, null, merge.getReturningClause());
  }

  private Query finish(
      @Nullable Expression where,
      @Nullable List<OrderByElement> order,
      @Nullable ReturningClause returning) {
    block.addCondition(ColumnUse.FILTER, where);
    block.addKeys(ColumnUse.ORDER, order);
    block.addOutputs(returning);
    return block.build();
  }

  /** The = of an assignment compares nothing. */
  private void assignments(@Nullable List<UpdateSet> clause) {
    for (Tokens assignment : itemsOf(clause)) {
      int equals = assignment.find(0, "=", ":=");
      block.addValues(assignment.slice(0, equals));
      block.addValues(assignment.from(equals + 1));
    }
  }

  private List<Tokens> itemsOf(@Nullable List<UpdateSet> clause) {
    return Nodes.orEmpty(clause).stream()
        .flatMap(set -> Clauses.items(walk.placeholders().expressions(set.getValue(0))).stream())
        .toList();
  }

  /** Except on PostgreSQL, a target may only point at one of the statement's sources. */
  private void addTarget(Table target) {
    boolean mayPoint = walk.family() != Family.POSTGRESQL && target.getAlias() == null;
    if (mayPoint && block.hasUnknownSource()) {
      throw new UnsupportedSyntaxException();
    } else if (!mayPoint || !writeSource(walk.placeholders().table(target).name())) {
      block.addTarget(target);
    }
  }

  /** Of MariaDB's joined tables, those with an assigned column are written. */
  private void writeAssignedTables(List<UpdateSet> clause) {
    for (Tokens assignment : itemsOf(clause)) {
      TableName table = walk.column(assignment.slice(0, assignment.afterName(0))).table();
      if (block.hasUnknownSource()) {
        throw new UnsupportedSyntaxException();
      } else if (table != null) {
        writeSource(table.name());
      } else {
        // Only the catalog knows whose column this is.
        block.tables().forEach(candidate -> walk.noteWrite(candidate.name()));
      }
    }
  }

  /** Turns the source with this alias from a table read into a table written. */
  private boolean writeSource(Identifier alias) {
    for (BlockBuilder.NamedTable table : block.tables()) {
      if (walk.family().sameName(table.alias(), alias)) {
        walk.noteWrite(table.name());
        return block.tables().remove(table);
      }
    }
    return false;
  }
}
