package dev.jdbcgovernor.internal.sql.walk;

import dev.jdbcgovernor.internal.sql.ColumnUse;
import dev.jdbcgovernor.internal.sql.lexer.Tokens;
import dev.jdbcgovernor.internal.sql.scope.ColumnTerm;
import dev.jdbcgovernor.internal.sql.scope.Query;
import dev.jdbcgovernor.internal.sql.scope.Source;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import net.sf.jsqlparser.expression.WindowDefinition;
import net.sf.jsqlparser.statement.select.Distinct;
import net.sf.jsqlparser.statement.select.GroupByElement;
import net.sf.jsqlparser.statement.select.IntersectOp;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SetOperation;
import net.sf.jsqlparser.statement.select.SetOperationList;
import net.sf.jsqlparser.statement.select.UnionOp;
import net.sf.jsqlparser.statement.select.Values;

/** Walks one query, below its WITH clause. */
final class SelectWalk {
  private final StatementWalk walk;
  private final BlockBuilder block;

  SelectWalk(StatementWalk walk) {
    this.walk = walk;
    this.block = new BlockBuilder(walk);
  }

  Query select(Select select) {
    if (select instanceof PlainSelect plain) {
      Tokens nested =
          walk.placeholders().part(Placeholders.Kind.QUERY, plain.getSelectItem(0).toString());
      if (nested != null) {
        return walk.query(nested);
      }
      plainSelect(plain);
    } else if (select instanceof Values values) {
      // Its columns are traced no further, but its subqueries read tables.
      block.addValues(values.getExpressions().get(0));
    } else {
      Query inner = inner(select);
      if (select.getOrderByElements() == null && select.getLimit() == null) {
        return inner;
      }
      // The clauses after a set operation or parentheses see its outputs only.
      block.addSource(new Source.Derived(inner, false));
      block.addAllColumns();
    }
    block.addKeys(ColumnUse.ORDER, select.getOrderByElements());
    if (select.getLimit() != null) {
      block.addValues(select.getLimit().getRowCount());
    }
    return block.build();
  }

  private Query inner(Select select) {
    if (select instanceof ParenthesedSelect parenthesed) {
      return walk.query(parenthesed.getSelect());
    } else if (select instanceof SetOperationList list) {
      return new Query.SetOperation(
          list.getSelects().stream().map(walk::query).toList(), compared(list.getOperations()));
    }
    throw new UnsupportedSyntaxException();
  }

  /** An operation compares all that comes before it, except INTERSECT, which binds tighter. */
  private static List<Boolean> compared(List<SetOperation> operations) {
    List<Boolean> compared = new ArrayList<>(Collections.nCopies(operations.size() + 1, false));
    boolean byLaterOperation = false;
    for (int i = operations.size() - 1; i >= 0; i--) {
      SetOperation operation = operations.get(i);
      boolean intersects = operation instanceof IntersectOp;
      byLaterOperation |= !intersects && !(operation instanceof UnionOp && operation.isAll());
      if (intersects || byLaterOperation) {
        compared.set(i, true);
        compared.set(i + 1, true);
      }
    }
    return List.copyOf(compared);
  }

  private void plainSelect(PlainSelect select) {
    block.addFrom(select.getFromItem(), select.getJoins());
    block.addOutputs(select.getSelectItems());
    block.addCondition(ColumnUse.FILTER, select.getWhere());
    block.addCondition(ColumnUse.FILTER, select.getHaving());
    block.addCondition(ColumnUse.FILTER, select.getQualify());
    GroupByElement groupBy = select.getGroupBy();
    if (groupBy != null) {
      block.addKeys(ColumnUse.GROUP, groupBy.getGroupByExpressionList());
    }
    Distinct distinct = select.getDistinct();
    if (distinct != null && distinct.getOnSelectItems() == null) {
      block.use(ColumnUse.DISTINCT, List.of(new ColumnTerm.AllOutputs()));
    } else if (distinct != null) {
      block.addKeys(ColumnUse.DISTINCT, distinct.getOnSelectItems());
    }
    for (WindowDefinition clause : Nodes.orEmpty(select.getWindowDefinitions())) {
      Tokens windows = walk.placeholders().expressions(clause.getAllExpressions().get(0));
      // Each is: name AS (...)
      Clauses.items(windows).forEach(window -> block.addWindow(window.inside(2), 0));
    }
  }
}
