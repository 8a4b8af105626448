package dev.jdbcgovernor.internal.sql.walk;

import dev.jdbcgovernor.internal.sql.ColumnUse;
import dev.jdbcgovernor.internal.sql.Dialect.Family;
import dev.jdbcgovernor.internal.sql.Identifier;
import dev.jdbcgovernor.internal.sql.command.Keywords;
import dev.jdbcgovernor.internal.sql.lexer.Tokens;
import dev.jdbcgovernor.internal.sql.scope.ColumnTerm;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Collects the columns and subqueries of an expression from its tokens. It needs no grammar, so it
 * reads any expression of any database.
 *
 * <p>Operands and operators take turns. A name in the place of an operand is a column or a
 * function. A word in the place of an operator is syntax, whether or not we know it. So unknown
 * syntax costs at most the one column that follows it.
 *
 * <p>Comparisons, aggregates and windows are uses wherever they stand, and go to the block at once.
 */
final class ExpressionReader {
  /** Deeper parentheses are read as if they were not there, which bounds stack and time. */
  static final int MAX_DEPTH = 24;

  private static final Set<String> PREFIXES =
      Keywords.setOf(
          """
          all any array asymmetric both by case distinct from interval leading not some symmetric
          trailing variadic when where""");
  private static final Set<String> CONSTANTS =
      Keywords.setOf(
          """
          current_catalog current_date current_role current_schema current_time current_timestamp
          current_user default false localtime localtimestamp null session_user system_user true""");

  /** These end one condition or value, and start the next. */
  private static final Set<String> SEPARATORS = Keywords.setOf("and else or then when xor");

  private static final Set<String> COMPARISONS =
      Keywords.setOf("against between glob ilike in like member overlaps regexp rlike similar");

  /** The other words that an operand follows. */
  private static final Set<String> INFIXES =
      Keywords.setOf("by default div escape for from mod passing placing value where zone");

  /** These compute a value. Any other operator is taken for a comparison. */
  private static final Set<String> VALUE_OPERATORS =
      Keywords.setOf("+ - * / % || -> ->> #> #>> #- # & | ^ << >> <-> <#> <+> : := =>");

  private final BlockBuilder block;
  private final Family family;
  private final Tokens tokens;
  private final int depth;

  /** Whether the caller counts every term as a condition's, so that comparisons need not. */
  private final boolean inCondition;

  private final List<ColumnTerm> terms = new ArrayList<>();
  private boolean expectsOperand = true;
  private int operandEnd = -1;
  private boolean inBetween;
  private @Nullable Identifier alias;

  /** In the terms: where the present condition starts, and its right side if it compares. */
  private int conditionStart;

  private int rightSide = -1;

  ExpressionReader(BlockBuilder block, Tokens tokens, boolean inCondition, int depth) {
    this.block = block;
    this.family = block.family();
    this.tokens = tokens;
    this.inCondition = inCondition;
    this.depth = depth;
  }

  List<ColumnTerm> read() {
    int i = 0;
    while (i < tokens.size()) {
      if (tokens.is(i, "select") && tokens.isAny(i - 1, "(", ",")) {
        i = subqueryWithoutOwnParentheses(i);
      } else if (tokens.is(i, ",")) {
        i = endCondition(i + 1);
      } else {
        i = expectsOperand ? operand(i) : operator(i);
      }
    }
    endCondition(i);
    return terms;
  }

  /** After {@link #read}: the name that follows the expression, if there is one. */
  @Nullable Identifier alias() {
    return alias;
  }

  // Each method below reads some tokens, and returns the index after them.

  private int operand(int i) {
    if (tokens.nesting(i) > 0) {
      return group(i);
    } else if (tokens.isName(i)) {
      return name(i);
    } else if (tokens.isOperator(i) && !tokens.is(i, "*")) {
      return i + 1; // A sign, or the like.
    }
    return endOperand(tokens.is(i, ":") && tokens.isName(i + 1) ? i + 2 : i + 1); // also :name
  }

  private int name(int i) {
    String word = tokens.word(i);
    int end = tokens.afterName(i);
    if (Clauses.startsCase(tokens, i) && depth < MAX_DEPTH) {
      int caseEnd = Clauses.endOfCase(tokens, i);
      terms.addAll(read(tokens.slice(i + 1, caseEnd)));
      return endOperand(caseEnd + 1);
    } else if (tokens.startWith(i, "interval", "?")) {
      return endOperand(Types.afterIntervalUnits(tokens, i + 2));
    } else if (end == i + 1 && isPrefix(i)) {
      return end;
    } else if (tokens.is(end, "(")) {
      return call(end - 1);
    } else if (tokens.is(end, ".")) {
      return endOperand(end + 2); // t.*
    } else if (tokens.startWith(end, "value", "for") || tokens.startWith(i, "current", "of")) {
      return endOperand(tokens.afterName(tokens.skip(end, "value", "for", "of")));
    }
    int type = Types.after(tokens, i);
    // The JSON operator ? has an operand after it, and the literal in uuid '...' has none.
    if (tokens.is(type, "?") && !isJsonOperator(type)) {
      return type;
    } else if (!CONSTANTS.contains(word) && !word.startsWith("@") && !isLabel(end)) {
      terms.add(block.column(tokens.slice(i, end)));
    }
    return endOperand(end);
  }

  private boolean isPrefix(int i) {
    return PREFIXES.contains(tokens.word(i))
        || tokens.is(i + 1, "by")
        || tokens.startWith(i - 1, "by", "ref")
        || (tokens.is(i, "key") && tokens.is(Math.max(i + 2, tokens.afterName(i + 1)), "value"))
        || (tokens.is(i, "binary") && family == Family.MARIADB);
  }

  /** Whether the name before {@code end} is that of an argument. */
  private boolean isLabel(int end) {
    return tokens.isAny(end, "=>", ":=");
  }

  /** A plain statement needs no escape for PostgreSQL's {@code ?}, {@code ?|} and {@code ?&}. */
  private boolean isJsonOperator(int i) {
    return family == Family.POSTGRESQL
        && tokens.is(i, "?")
        && (tokens.isAny(i + 1, "?", "|", "&", "(", "any", "all")
            || (tokens.isName(i + 1) && !Keywords.isReserved(tokens, i + 1)));
  }

  private int group(int opening) {
    if (depth >= MAX_DEPTH) {
      expectsOperand = true;
      return opening + 1;
    }
    Tokens inside = tokens.inside(opening);
    if (isSubquery(opening, inside)) {
      terms.add(block.addSubquery(inside));
    } else {
      terms.addAll(read(inside.from(wordsBeforeArguments(opening - 1))));
    }
    return endOperand(opening + inside.size() + 2);
  }

  private boolean isSubquery(int opening, Tokens inside) {
    if (inside.is(0, "values")) {
      return tokens.isAny(opening - 1, "in", "any", "all"); // Elsewhere it may be a function.
    }
    return Clauses.isQuery(inside) && !tokens.is(opening - 1, "trim"); // as in trim(FROM x)
  }

  /** As in {@code extract(year FROM x)} and {@code xmlelement(NAME item, x)}. */
  private int wordsBeforeArguments(int function) {
    return switch (tokens.word(function)) {
      case "extract", "timestampadd", "timestampdiff", "xmlparse", "xmlserialize" -> 1;
      case "xmlelement", "xmlpi" -> 2;
      default -> 0;
    };
  }

  /** One that is a function's last argument, or whose parentheses are past the depth. */
  private int subqueryWithoutOwnParentheses(int select) {
    int end = tokens.find(select, ")");
    terms.add(block.addSubquery(tokens.slice(select, end)));
    return endOperand(end);
  }

  private int call(int name) {
    int start = terms.size();
    int end = group(name + 1);
    if (tokens.is(name, "exists")) {
      terms.subList(start, terms.size()).clear(); // Nothing is compared with its outputs.
    } else if (depth < MAX_DEPTH && Aggregates.isCall(tokens, name)) {
      block.use(ColumnUse.AGGREGATE, terms.subList(start, terms.size()));
    }
    return end;
  }

  private int operator(int i) {
    if (tokens.nesting(i) > 0) {
      return group(i); // A subscript, or the argument of syntax that we do not know.
    } else if (tokens.isName(i)) {
      return word(i);
    } else if (tokens.is(i, "::")) {
      return endOperand(Types.after(tokens, i + 1));
    } else if (tokens.is(i, ".")) {
      return endOperand(i + 2); // A field of a row.
    } else if (tokens.is(i, "&&") && family == Family.MARIADB) {
      return endCondition(i + 1);
    } else if (VALUE_OPERATORS.contains(tokens.text(i))) {
      return infix(i + 1);
    }
    return tokens.isOperator(i) || (i == operandEnd && isJsonOperator(i))
        ? comparison(i + 1)
        : endOperand(i + 1);
  }

  private int word(int i) {
    String word = tokens.word(i);
    if (tokens.isAny(i, "is", "isnull", "notnull")) {
      comparison(i);
      return endOperand(i + 1);
    } else if (i + 1 == tokens.size()) {
      alias = tokens.identifier(i);
      return i + 1;
    } else if (word.equals("and") && inBetween) {
      inBetween = false;
      return infix(i + 1);
    } else if (SEPARATORS.contains(word)) {
      return endCondition(i + 1);
    } else if (COMPARISONS.contains(word)) {
      inBetween |= word.equals("between");
      return comparison(tokens.skip(i + 1, "to", "of"));
    } else if (INFIXES.contains(word)) {
      return infix(i + 1);
    } else if (tokens.is(i + 1, ".") && !tokens.isAny(i - 1, "as", "returning")) {
      return infix(i); // A qualified name is a column, whatever stands before it.
    }
    return tokens.is(i + 1, "(") && depth < MAX_DEPTH ? wordWithGroup(i) : afterSyntax(i);
  }

  private int afterSyntax(int i) {
    return tokens.isAny(i, "collate", "over")
        ? endOperand(tokens.afterName(i + 1))
        : tokens.afterName(i);
  }

  /** The value of a call with FILTER or OVER is made from its arguments only. */
  private int wordWithGroup(int word) {
    Tokens inside = tokens.inside(word + 1);
    int end = word + inside.size() + 3;
    switch (tokens.word(word)) {
      case "operator" -> {
        return comparison(end);
      }
      case "filter" -> block.use(ColumnUse.FILTER, reader(inside, true).read());
      case "over" -> block.addWindow(inside, depth + 1);
      case "group", "keep" -> {
        List<ColumnTerm> keys = read(inside);
        block.use(ColumnUse.AGGREGATE, keys);
        terms.addAll(keys);
      }
      default -> {
        return word + 1;
      }
    }
    return endOperand(end);
  }

  private int comparison(int next) {
    rightSide = rightSide < 0 ? terms.size() : rightSide;
    return infix(next);
  }

  private int infix(int next) {
    expectsOperand = true;
    return next;
  }

  private int endOperand(int next) {
    expectsOperand = false;
    operandEnd = next;
    return next;
  }

  private int endCondition(int next) {
    List<ColumnTerm> condition = terms.subList(conditionStart, terms.size());
    if (rightSide == conditionStart + 1
        && condition.size() == 2
        && condition.get(0) instanceof ColumnTerm.Column left
        && condition.get(1) instanceof ColumnTerm.Column right) {
      condition.clear();
      condition.add(new ColumnTerm.ColumnPair(left, right));
    }
    if (rightSide >= 0 && !inCondition) {
      block.use(ColumnUse.FILTER, condition);
    }
    conditionStart = terms.size();
    rightSide = -1;
    inBetween = false;
    return infix(next);
  }

  private List<ColumnTerm> read(Tokens part) {
    return reader(part, inCondition).read();
  }

  private ExpressionReader reader(Tokens part, boolean isCondition) {
    return new ExpressionReader(block, part, isCondition, depth + 1);
  }
}
