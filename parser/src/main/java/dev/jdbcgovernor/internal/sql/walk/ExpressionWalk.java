package dev.jdbcgovernor.internal.sql.walk;

import dev.jdbcgovernor.internal.sql.ColumnUse;
import dev.jdbcgovernor.internal.sql.scope.ColumnTerm;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import net.sf.jsqlparser.expression.AnalyticExpression;
import net.sf.jsqlparser.expression.AnalyticType;
import net.sf.jsqlparser.expression.AnyComparisonExpression;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.ExpressionVisitorAdapter;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.JsonAggregateFunction;
import net.sf.jsqlparser.expression.MySQLGroupConcat;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.ComparisonOperator;
import net.sf.jsqlparser.expression.operators.relational.ExistsExpression;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.IsBooleanExpression;
import net.sf.jsqlparser.expression.operators.relational.IsDistinctExpression;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.expression.operators.relational.LikeExpression;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.expression.operators.relational.SimilarToExpression;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.Select;
import org.jspecify.annotations.Nullable;

/**
 * Collects the terms of one expression. Comparisons, aggregates and windows inside it are uses
 * wherever the expression stands, and go to the block at once.
 */
final class ExpressionWalk extends ExpressionVisitorAdapter<@Nullable Void> {
  private final BlockBuilder block;
  private final NameEncoder names;
  private final List<ColumnTerm> terms = new ArrayList<>();

  /** Whether the caller counts every term as a condition's, so that comparisons need not. */
  private final boolean inCondition;

  ExpressionWalk(BlockBuilder block, NameEncoder names, boolean inCondition) {
    this.block = block;
    this.names = names;
    this.inCondition = inCondition;
  }

  List<ColumnTerm> termsOf(@Nullable Expression expression) {
    walk(expression);
    return terms;
  }

  @Override
  public <S> @Nullable Void visit(Column column, S context) {
    terms.add(names.column(column));
    return null;
  }

  @Override
  public <S> @Nullable Void visit(Select select, S context) {
    terms.add(block.addSubquery(select));
    return null;
  }

  @Override
  public <S> @Nullable Void visit(ParenthesedSelect select, S context) {
    return visit((Select) select, context);
  }

  @Override
  public <S> @Nullable Void visit(AnyComparisonExpression any, S context) {
    return visit(any.getSelect(), context);
  }

  /** Nothing is compared with the outputs of its subquery. */
  @Override
  public <S> @Nullable Void visit(ExistsExpression exists, S context) {
    block.terms(exists.getRightExpression());
    return null;
  }

  @Override
  public <S> @Nullable Void visit(Function function, S context) {
    Runnable arguments =
        () -> {
          super.visit(function, context);
          walk(function.getNamedParameters());
        };
    boolean isAggregate =
        function.isDistinct()
            || function.getOrderByElements() != null
            || Aggregates.contains(names.function(function.getName()));
    return use(isAggregate ? ColumnUse.AGGREGATE : null, arguments);
  }

  @Override
  public <S> @Nullable Void visit(MySQLGroupConcat concat, S context) {
    return use(ColumnUse.AGGREGATE, () -> super.visit(concat, context));
  }

  @Override
  public <S> @Nullable Void visit(JsonAggregateFunction aggregate, S context) {
    return use(ColumnUse.AGGREGATE, () -> super.visit(aggregate, context));
  }

  /** A call with OVER, FILTER or WITHIN GROUP. Its value is made from its arguments only. */
  @Override
  public <S> @Nullable Void visit(AnalyticExpression call, S context) {
    boolean isWindow = call.getType() == AnalyticType.OVER;
    boolean isAggregate = !isWindow || Aggregates.contains(names.function(call.getName()));
    use(
        isAggregate ? ColumnUse.AGGREGATE : null,
        () -> {
          walk(call.getExpression());
          walk(call.getOffset());
          walk(call.getDefaultValue());
          Nodes.orEmpty(call.getFuncOrderBy()).forEach(key -> walk(key.getExpression()));
        });
    block.addCondition(ColumnUse.FILTER, call.getFilterExpression());
    for (Expression key : call.getWindowDefinition().getAllExpressions()) {
      if (isWindow) {
        block.use(ColumnUse.WINDOW, block.terms(key));
      } else {
        use(ColumnUse.AGGREGATE, () -> walk(key));
      }
    }
    return null;
  }

  @Override
  public <S> @Nullable Void visit(Between between, S context) {
    return comparison(() -> super.visit(between, context));
  }

  @Override
  public <S> @Nullable Void visit(InExpression in, S context) {
    return comparison(() -> super.visit(in, context));
  }

  @Override
  public <S> @Nullable Void visit(IsNullExpression isNull, S context) {
    return comparison(() -> super.visit(isNull, context));
  }

  @Override
  public <S> @Nullable Void visit(IsBooleanExpression isBoolean, S context) {
    return comparison(() -> super.visit(isBoolean, context));
  }

  @Override
  protected <S> @Nullable Void visitBinaryExpression(BinaryExpression binary, S context) {
    if (isComparison(binary)) {
      return comparison(() -> operands(binary));
    }
    // A long run of OR or + is a tree as deep as it is long, so it is walked without recursion.
    Deque<Expression> pending = new ArrayDeque<>(List.of(binary));
    while (!pending.isEmpty()) {
      Expression next = pending.pop();
      if (next instanceof BinaryExpression run && !isComparison(run)) {
        pending.push(run.getRightExpression());
        pending.push(run.getLeftExpression());
      } else {
        walk(next);
      }
    }
    return null;
  }

  private void operands(BinaryExpression comparison) {
    if (bare(comparison.getLeftExpression()) instanceof Column left
        && bare(comparison.getRightExpression()) instanceof Column right) {
      terms.add(new ColumnTerm.ColumnPair(names.column(left), names.column(right)));
    } else {
      walk(comparison.getLeftExpression());
      walk(comparison.getRightExpression());
    }
  }

  private static Expression bare(Expression expression) {
    return expression instanceof ParenthesedExpressionList<?> list && list.size() == 1
        ? bare(list.get(0))
        : expression;
  }

  private static boolean isComparison(BinaryExpression binary) {
    return binary instanceof ComparisonOperator
        || binary instanceof LikeExpression
        || binary instanceof SimilarToExpression
        || binary instanceof IsDistinctExpression;
  }

  private @Nullable Void comparison(Runnable operands) {
    return use(inCondition ? null : ColumnUse.FILTER, operands);
  }

  /** Walks a part, and gives the terms found there to the block as a use, if it is one. */
  private @Nullable Void use(@Nullable ColumnUse kind, Runnable part) {
    int start = terms.size();
    part.run();
    if (kind != null) {
      block.use(kind, terms.subList(start, terms.size()));
    }
    return null;
  }

  private void walk(@Nullable Expression expression) {
    if (expression != null) {
      expression.accept(this, null);
    }
  }
}
