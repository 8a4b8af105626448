package dev.jdbcgovernor.internal.sql.walk;

import dev.jdbcgovernor.internal.sql.Dialect.Family;
import dev.jdbcgovernor.internal.sql.Identifier;
import dev.jdbcgovernor.internal.sql.TableName;
import dev.jdbcgovernor.internal.sql.command.DmlTargets;
import dev.jdbcgovernor.internal.sql.command.Keywords;
import dev.jdbcgovernor.internal.sql.command.LockingClause;
import dev.jdbcgovernor.internal.sql.lexer.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The text that JSqlParser gets: the outline of one query, in the plainest SQL. A {@linkplain
 * Placeholders placeholder} stands for every name, every expression and every nested query:
 *
 * <pre>SELECT p0 FROM n0 AS n1 JOIN (SELECT p1) AS n2 ON p2 WHERE p3</pre>
 *
 * <p>So no name can be taken for a keyword, and no expression can make the parse fail. Nothing is
 * nested either, so the parser never backtracks for long.
 */
final class ParserInput {
  private final Tokens tokens;
  private final Family family;
  private final Placeholders placeholders;
  private final List<String> words = new ArrayList<>();
  private int selects;

  /** Where the select list of a FROM-first query stands. It is written before that FROM. */
  private int movedSelect = -1;

  private ParserInput(Tokens tokens, Family family, Placeholders placeholders) {
    this.tokens = tokens;
    this.family = family;
    this.placeholders = placeholders;
  }

  /** Of a query or of DML. */
  static ParserInput ofStatement(Tokens tokens, Family family, Placeholders placeholders) {
    ParserInput input = new ParserInput(tokens, family, placeholders);
    input.clauses(input.statement(input.with()));
    return input;
  }

  /** Of a query that selects from these joined tables. */
  static ParserInput ofSources(Tokens tokens, Family family, Placeholders placeholders) {
    ParserInput input = new ParserInput(tokens, family, placeholders);
    input.clauses(input.source("SELECT * FROM", 0));
    return input;
  }

  String text() {
    return String.join(" ", words);
  }

  /** Roughly its length in tokens. */
  int size() {
    return words.size();
  }

  /** How many of the tokens' SELECTs it holds. The others are behind its placeholders. */
  int selects() {
    return selects;
  }

  // Each method below writes what stands for some tokens, and returns the index after them.

  private int with() {
    if (!tokens.is(0, "with")) {
      return 0;
    }
    boolean recursive = tokens.is(1, "recursive") && !tokens.isAny(2, "as", "(");
    int i = cte(recursive ? "WITH RECURSIVE" : "WITH", recursive ? 2 : 1);
    while (tokens.is(i, ",")) {
      i = cte(",", i + 1);
    }
    return i;
  }

  private int cte(String before, int name) {
    words.add(before + " " + name(name));
    int i = tokens.is(name + 1, "(") ? columns(name + 1) : name + 1;
    words.add("AS");
    i = subquery(tokens.skip(i, "as", "not", "materialized"));
    i = tokens.is(i, "search") ? tokens.find(i, "set") + 2 : i;
    return tokens.is(i, "cycle") ? tokens.find(i, "using") + 2 : i;
  }

  private int statement(int verb) {
    int target = DmlTargets.targetIndex(tokens, verb);
    return switch (tokens.word(verb)) {
      case "insert", "replace", "upsert" -> insert(target);
      case "update" -> source("UPDATE", target);
      case "delete" -> delete(target);
      // H2's MERGE without USING is an INSERT that may replace a row.
      case "merge" ->
          tokens.is(tokens.find(target, "using", "select", "values"), "using")
              ? merge(target)
              : insert(target);
      default -> query(verb);
    };
  }

  private int query(int i) {
    return switch (tokens.word(i)) {
      case "select" -> select(i);
      case "values", "value" -> list("VALUES (", i + 1, ")");
      case "table" -> source("SELECT * FROM", i + 1);
      case "from" -> fromFirst(i);
      default -> subquery(i);
    };
  }

  private int select(int select) {
    selects++;
    words.add("SELECT");
    int i = tokens.skip(select + 1, "all");
    for (int next = selectOption(i); next > i; next = selectOption(i)) {
      i = next;
    }
    return list("", i, "");
  }

  private int selectOption(int i) {
    String word = tokens.word(i);
    if (tokens.startWith(i, "distinct", "on", "(")) {
      return expressions("DISTINCT ON (", i + 3, tokens.after(i + 2) - 1, ")") + 1;
    } else if (tokens.isAny(i, "distinct", "distinctrow")) {
      words.add("DISTINCT");
      return i + 1;
    } else if (family == Family.MARIADB) {
      return word.matches("high_priority|straight_join|sql_\\w+_(result|rows)|sql_(no_)?cache")
          ? i + 1
          : i;
    }
    return DmlTargets.afterTop(tokens, i);
  }

  /** DuckDB's {@code FROM t}, with or without a select list after the tables. */
  private int fromFirst(int from) {
    int select = tokens.find(from, "select", "union", "intersect", "except");
    if (!tokens.is(select, "select")) {
      return source("SELECT * FROM", from + 1);
    }
    movedSelect = select;
    select(select);
    return source("FROM", from + 1);
  }

  private int insert(int target) {
    int source = tokens.afterName(target);
    while (source < tokens.size() && !startsRows(source)) {
      source = tokens.after(source);
    }
    if (tokens.slice(target, source).contains("into")) {
      throw new UnsupportedSyntaxException(); // It has more targets, as in Oracle's INSERT ALL.
    }
    words.add("INSERT INTO");
    int i = table(target);
    if (tokens.is(i, "as")) {
      words.add("AS " + name(i + 1));
    }
    if (tokens.is(source, "set")) {
      return source;
    }
    int end = source;
    while (end < tokens.size() && !startsUpsert(end) && !tokens.is(end, "returning")) {
      end = tokens.find(end + 1, "on", "returning");
    }
    words.add("SELECT " + placeholders.of(Placeholders.Kind.QUERY, tokens.slice(source, end)));
    return end;
  }

  private boolean startsRows(int i) {
    return switch (tokens.word(i)) {
      case "select", "values", "table", "from", "set" -> true;
      case "value" -> !tokens.is(i - 2, "overriding");
      case "with" -> !tokens.is(i + 1, "(");
      default ->
          (tokens.is(i, "(")
                  && tokens.isAny(tokens.skip(i, "("), "select", "with", "table", "from"))
              || tokens.startWith(i, "(", "values", "(");
    };
  }

  private boolean startsUpsert(int i) {
    return tokens.startWith(i, "on", "duplicate", "key")
        || (tokens.startWith(i, "on", "conflict") && tokens.isAny(i + 2, "(", "on", "do"));
  }

  private int upsert(int on) {
    if (tokens.is(on + 1, "duplicate")) {
      return list("ON DUPLICATE KEY UPDATE c =", on + 4, "");
    }
    int action = tokens.find(on, "do") + 1;
    words.add(tokens.is(action, "update") ? "ON CONFLICT DO UPDATE" : "ON CONFLICT DO NOTHING");
    return action + 1;
  }

  /** Every DELETE that has sources besides its targets becomes DELETE targets FROM sources. */
  private int delete(int target) {
    int sources = tokens.find(target, "using", "from", "join", "where", "returning", "for");
    if (!tokens.isAny(sources, "using", "from")) {
      return source("DELETE FROM", target);
    }
    int i = source("DELETE", target);
    while (tokens.is(i, ",")) {
      i = source(",", i + 1);
    }
    int end =
        tokens.find(expect(i == sources, i), "where", "returning", "order", "limit", "option");
    words.add("FROM " + placeholders.of(Placeholders.Kind.SOURCES, tokens.slice(i + 1, end)));
    return end;
  }

  /** The last ON before the first WHEN is that of the MERGE. Any others belong to joins. */
  private int merge(int target) {
    int using = source("MERGE INTO", target);
    int on = using;
    for (int i = using; i < tokens.size() && !startsMergeAction(i); i = tokens.after(i)) {
      on = tokens.is(i, "on") && !tokens.is(i - 1, ".") ? i : on;
    }
    Tokens sources = tokens.slice(expect(tokens.is(using, "using"), using + 1), on);
    words.add("USING " + placeholders.of(Placeholders.Kind.SOURCES, sources));
    int i = list("ON", on + 1, "");
    while (startsMergeAction(i)) {
      i = mergeAction(i);
    }
    return i;
  }

  private boolean startsMergeAction(int i) {
    return tokens.is(i, "when") && tokens.is(tokens.skip(i + 1, "not"), "matched");
  }

  /** Which rows an action is for, and what it does to them, changes no table and no column. */
  private int mergeAction(int when) {
    int condition = tokens.skip(when + 1, "not", "matched", "by", "source", "target", "and");
    int then = tokens.is(condition, "then") ? condition : Clauses.endOfList(tokens, condition);
    expressions("WHEN MATCHED AND", condition, expect(tokens.is(then, "then"), then), "THEN");
    int values =
        tokens.is(then + 1, "update") ? then + 3 : tokens.find(then, "values", "when", "returning");
    int i = list("UPDATE SET c =", values, "");
    return tokens.is(i, "where") ? where(i) : i;
  }

  private void clauses(int start) {
    int i = start;
    while (i < tokens.size()) {
      i = tokens.is(i, ",") ? source(",", i + 1) : clause(i);
    }
  }

  private int clause(int i) {
    String word = tokens.word(i);
    return switch (word) {
      case "from", "join", "straight_join", "apply" -> source(word, i + 1);
      case "natural", "inner", "left", "right", "full", "outer", "cross" -> {
        words.add(word);
        yield i + 1;
      }
      case "on" ->
          startsUpsert(i)
              ? upsert(i)
              : expressions("ON", i + 1, Clauses.endOfExpression(tokens, i + 1), "");
      case "using" -> usingColumns(i);
      case "where", "start", "connect" -> where(i);
      case "having", "qualify" -> list(word, i + 1, "");
      case "group", "order" -> list(word + " BY", tokens.skip(i + 1, "siblings") + 1, "");
      case "window" -> windows(i + 1);
      case "limit", "offset", "fetch" -> rowLimits(i);
      case "union", "intersect", "except", "minus" -> setOperation(i);
      case "set" -> list("SET c =", i + 1, "");
      case "returning" -> list("RETURNING", i + 1, "");
      default -> afterIgnoredClause(i);
    };
  }

  /** Skips a clause that names no source. The target of SELECT INTO is found elsewhere. */
  private int afterIgnoredClause(int i) {
    if (LockingClause.startsAt(tokens, i)) {
      return LockingClause.end(tokens, i);
    } else if (isJoinHint(i)) {
      return i + 1;
    }
    // Only where no table can follow may a comma be skipped.
    if (i == movedSelect
        || tokens.is(i, "into")
        || (tokens.is(i, "for") && tokens.isAny(i + 1, "xml", "json"))) {
      return Clauses.endOfList(tokens, i + 1);
    }
    boolean isIsolation = tokens.is(i, "with") && tokens.isAny(i + 1, "ur", "cs", "rs", "rr");
    return Clauses.endOfExpression(
        tokens, expect(isIsolation || tokens.isAny(i, "for", "option"), i + 1));
  }

  private boolean isJoinHint(int i) {
    return family == Family.STANDARD && tokens.isWord(i) && tokens.isAny(i + 1, "join", "left");
  }

  private int usingColumns(int using) {
    words.add("USING");
    int i = columns(using + 1);
    return tokens.is(i, "as") ? i + 2 : i;
  }

  /** Oracle's START WITH, CONNECT BY and DELETE WHERE are further conditions. */
  private int where(int start) {
    int end = start;
    do {
      end = Clauses.endOfList(tokens, end + 1);
    } while (tokens.isAny(end, "where", "start", "connect"));
    return expressions("WHERE", start + 1, end, "");
  }

  /** JSqlParser wants QUALIFY before WINDOW, and the standard wants it after. */
  private int windows(int start) {
    int end = Clauses.endOfList(tokens, start);
    int next = tokens.is(end, "qualify") ? list("QUALIFY", end + 1, "") : end;
    expressions("WINDOW w AS (PARTITION BY", start, end, ")");
    return next;
  }

  private int rowLimits(int start) {
    int end = start;
    do {
      end = Clauses.endOfList(tokens, end + 1);
      end = LockingClause.startsAt(tokens, end) ? LockingClause.end(tokens, end) : end;
    } while (tokens.isAny(end, "limit", "offset", "fetch"));
    return expressions("LIMIT", tokens.skip(start + 1, "first", "next"), end, "");
  }

  private int setOperation(int i) {
    words.add(tokens.startWith(i, "union", "all") ? "UNION ALL" : tokens.word(i));
    return query(tokens.skip(i + 1, "all", "distinct", "by", "name"));
  }

  /** An item of a FROM clause, or the target of DML. */
  private int source(String before, int start) {
    words.add(before);
    int i = tokens.skip(start, "only", "lateral");
    int end;
    if (tokens.isAny(i, "old", "new", "final") && tokens.startWith(i + 1, "table", "(")) {
      end = subquery(i + 2); // The rows that some DML changes.
    } else if (tokens.is(i, "(")) {
      end = group(i);
    } else {
      int arguments = tokens.startWith(i, "rows", "from") ? i + 2 : tokens.afterName(i);
      end =
          tokens.is(arguments, "(") && !TableOptions.areHints(tokens, arguments)
              ? expressions("f(", arguments, tokens.after(arguments), ")")
              : table(i);
    }
    return TableOptions.skip(tokens, alias(TableOptions.skip(tokens, end)));
  }

  private int group(int opening) {
    Tokens inside = tokens.inside(opening);
    if (Clauses.isQuery(inside) || inside.is(0, "values")) {
      words.add(tokens.is(opening - 1, "lateral") ? "LATERAL" : "");
      return subquery(opening);
    }
    words.add(placeholders.of(Placeholders.Kind.SOURCES, inside));
    return tokens.after(opening);
  }

  private int table(int start) {
    TableName table = tokens.tableName(start);
    if (table == null
        || (Clauses.startsClause(tokens, start) && Keywords.isReserved(tokens, start))) {
      throw new UnsupportedSyntaxException();
    }
    words.add(table.parts().stream().map(placeholders::of).collect(Collectors.joining(".")));
    return tokens.afterName(start);
  }

  private int alias(int start) {
    int i = tokens.skip(start, "as");
    if (i > start && tokens.is(i, "(")) {
      words.add("AS " + placeholders.of(new Identifier("", true)));
      return columns(i);
    } else if (i == start && !isBareAlias(i)) {
      return start;
    }
    words.add("AS " + name(i));
    return tokens.is(i + 1, "(") ? columns(i + 1) : i + 1;
  }

  private boolean isBareAlias(int i) {
    return tokens.isName(i)
        && !Clauses.startsClause(tokens, i)
        && (!Keywords.isReserved(tokens, i)
            || tokens.isAny(i, "insert", "update", "delete")
            || tokens.is(i + 1, ","));
  }

  /** A list of columns, without their types. */
  private int columns(int opening) {
    words.add(
        Clauses.items(tokens.inside(expect(tokens.is(opening, "("), opening))).stream()
            .map(column -> placeholders.of(column.identifier(0)))
            .collect(Collectors.joining(", ", "(", ")")));
    return tokens.after(opening);
  }

  private int subquery(int opening) {
    Tokens query = tokens.inside(expect(tokens.is(opening, "("), opening));
    words.add("(SELECT " + placeholders.of(Placeholders.Kind.QUERY, query) + ")");
    return tokens.after(opening);
  }

  private int list(String before, int start, String after) {
    return expressions(before, start, Clauses.endOfList(tokens, start), after);
  }

  private int expressions(String before, int start, int end, String after) {
    String part = placeholders.of(Placeholders.Kind.EXPRESSIONS, tokens.slice(start, end));
    words.addAll(List.of(before, part, after));
    return end;
  }

  private String name(int i) {
    return placeholders.of(tokens.identifier(expect(tokens.isName(i), i)));
  }

  private static int expect(boolean isAsExpected, int index) {
    if (!isAsExpected) {
      throw new UnsupportedSyntaxException();
    }
    return index;
  }
}
