package dev.jdbcgovernor.internal.sql.walk;

import dev.jdbcgovernor.internal.sql.ColumnUse;
import dev.jdbcgovernor.internal.sql.Dialect.Family;
import dev.jdbcgovernor.internal.sql.Identifier;
import dev.jdbcgovernor.internal.sql.TableName;
import dev.jdbcgovernor.internal.sql.scope.Query;
import java.util.Collection;
import java.util.List;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.ReturningClause;
import net.sf.jsqlparser.statement.delete.Delete;
import net.sf.jsqlparser.statement.insert.Insert;
import net.sf.jsqlparser.statement.insert.InsertConflictAction;
import net.sf.jsqlparser.statement.merge.Merge;
import net.sf.jsqlparser.statement.merge.MergeDelete;
import net.sf.jsqlparser.statement.merge.MergeInsert;
import net.sf.jsqlparser.statement.merge.MergeOperation;
import net.sf.jsqlparser.statement.merge.MergeUpdate;
import net.sf.jsqlparser.statement.select.Join;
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
    if (insert.isOracleMultiInsert()) {
      throw StatementWalk.unsupported(insert);
    }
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
    List<Join> joins = List.copyOf(Nodes.orEmpty(delete.getJoins()));
    if (!targets.isEmpty()) {
      block.addFrom(delete.getTable(), joins);
      targets.forEach(this::addTarget);
    } else if (Nodes.orEmpty(delete.getUsingFromItemList()).isEmpty()) {
      // ParserInput has put a comma for USING, after which JSqlParser takes no joins.
      block.addTarget(delete.getTable());
      if (!joins.isEmpty()) {
        block.addFrom(joins.get(0).getFromItem(), joins.subList(1, joins.size()));
      }
    } else {
      throw StatementWalk.unsupported(delete);
    }
    return finish(delete.getWhere(), delete.getOrderByElements(), delete.getReturningClause());
  }

  Query merge(Merge merge) {
    block.addTarget(merge.getTable());
    block.addFrom(merge.getFromItem(), null);
    block.addCondition(ColumnUse.JOIN, merge.getOnCondition());
    for (MergeOperation operation : Nodes.orEmpty(merge.getOperations())) {
      if (operation instanceof MergeUpdate update) {
        assignments(update.getUpdateSets());
        block.addCondition(ColumnUse.FILTER, update.getAndPredicate());
        block.addCondition(ColumnUse.FILTER, update.getWhereCondition());
        block.addCondition(ColumnUse.FILTER, update.getDeleteWhereCondition());
      } else if (operation instanceof MergeInsert insert) {
        block.terms(insert.getValues());
        block.addCondition(ColumnUse.FILTER, insert.getAndPredicate());
        block.addCondition(ColumnUse.FILTER, insert.getWhereCondition());
      } else if (operation instanceof MergeDelete delete) {
        block.addCondition(ColumnUse.FILTER, delete.getAndPredicate());
      }
    }
    return finish(null, null, merge.getReturningClause());
  }

  private Query finish(
      @Nullable Expression where,
      @Nullable List<OrderByElement> order,
      @Nullable ReturningClause returning) {
    block.addCondition(ColumnUse.FILTER, where);
    block.addOrder(order);
    block.addOutputs(returning);
    return block.build();
  }

  private void assignments(@Nullable List<UpdateSet> assignments) {
    Nodes.orEmpty(assignments).forEach(assignment -> block.terms(assignment.getValues()));
  }

  /** Except on PostgreSQL, a target may only point at one of the statement's sources. */
  private void addTarget(Table target) {
    boolean mayPoint = walk.family() != Family.POSTGRESQL && target.getAlias() == null;
    if (!mayPoint || !writeSource(walk.names().table(target).name())) {
      block.addTarget(target);
    }
  }

  /** Of MariaDB's joined tables, those with an assigned column are written. */
  private void writeAssignedTables(List<UpdateSet> assignments) {
    for (UpdateSet assignment : assignments) {
      for (Column column : assignment.getColumns()) {
        TableName table = walk.names().column(column).table();
        if (table != null) {
          writeSource(table.name());
        } else {
          // Only the catalog knows whose column this is.
          block.tables().forEach(candidate -> walk.noteWrite(candidate.name()));
        }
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
