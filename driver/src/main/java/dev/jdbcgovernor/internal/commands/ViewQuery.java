package dev.jdbcgovernor.internal.commands;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.analyze.Statistics;
import dev.jdbcgovernor.internal.parser.QualifiedName;
import dev.jdbcgovernor.internal.parser.StatementFacts;
import dev.jdbcgovernor.internal.parser.Token;
import dev.jdbcgovernor.internal.plan.OwnSql;
import dev.jdbcgovernor.internal.side.Futures;
import dev.jdbcgovernor.internal.side.SideChannel;
import dev.jdbcgovernor.internal.vendor.SessionContext;
import dev.jdbcgovernor.internal.vendor.ViewEngine;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Answers any SELECT over our views and functions. Each is replaced by a subquery over bound
 * values, and the database evaluates the whole on a connection of ours, so an exhausted pool is no
 * obstacle.
 */
final class ViewQuery {
  private static final Duration DEFAULT_LIMIT = Duration.ofSeconds(60);

  private static final Set<String> NOT_AN_ALIAS =
      Set.of(
          "where",
          "join",
          "inner",
          "left",
          "right",
          "full",
          "cross",
          "natural",
          "straight_join",
          "on",
          "using",
          "group",
          "having",
          "window",
          "order",
          "limit",
          "offset",
          "fetch",
          "for",
          "union",
          "intersect",
          "except",
          "minus",
          "qualify");

  private final Call call;
  private final SessionContext asker;
  private final ViewEngine engine;
  private final List<Token> tokens;
  private final Map<SystemView, List<List<@Nullable Object>>> snapshots = new HashMap<>();
  private int parameters;

  private ViewQuery(Call call) {
    this.call = call;
    this.asker = call.session().verifiedContext();
    this.engine = requireNonNull(call.session().endpoint().vendor().viewEngine());
    this.tokens = Token.of(call.sql(), asker.dialect());
  }

  static Answer run(Call call) throws SQLException {
    List<StatementFacts> statements = call.facts().statements();
    StatementFacts query = statements.get(0);
    if (!query.commandTag().equals("SELECT") || !query.writeTables().isEmpty()) {
      throw new SQLException(
          "The governor's views and functions can only be read, by a SELECT", "42809");
    }
    return new ViewQuery(call).run();
  }

  private Answer run() throws SQLException {
    for (int i = 0; i < tokens.size(); i++) {
      Reference reference = referenceAt(i);
      SystemView view = reference == null ? null : reference.view();
      if (view != null && !snapshots.containsKey(view)) {
        snapshots.put(view, view.rows().apply(call.session()));
      }
    }
    SideChannel side = call.session().endpoint().account().side();
    CompletableFuture<ResultSet> result =
        side.submit(SideChannel.Lane.VIEWS, own -> engine.runAs(asker, own, () -> evaluate(own)));
    call.onCancel().accept(() -> result.cancel(false));
    return Answer.of(Futures.awaitOrFail(result, call.limit(DEFAULT_LIMIT)), List.of());
  }

  private ResultSet evaluate(Connection own) throws SQLException {
    int first = 0;
    int end = tokens.size();
    while (tokens.get(first).is(";")) {
      first++;
    }
    while (tokens.get(end - 1).is(";")) {
      end--;
    }
    SqlTemplate sql = rewrite(own, first, end);
    return sql.query(
        own,
        statement -> {
          statement.setQueryTimeout((int) call.limit(DEFAULT_LIMIT).toSeconds());
          call.onCancel().accept(statement::cancel);
        },
        RowSets::copyOf);
  }

  /**
   * One of our names in the text.
   *
   * @param end the token after the name
   * @param view null for the function that deletes
   */
  private record Reference(String name, int end, @Nullable SystemView view, boolean isFunction) {}

  private @Nullable Reference referenceAt(int index) {
    if (index > 0 && tokens.get(index - 1).is(".")) {
      return null;
    }
    for (String view : OwnSql.VIEWS) {
      int end = endOfName(index, view);
      if (end > 0 && !is(end, "(")) {
        return new Reference(
            view.substring(view.indexOf('.') + 1), end, SystemView.named(view), false);
      }
    }
    for (String function : List.of(OwnSql.GET_COLUMNS, OwnSql.DELETE_COLUMNS)) {
      int end = Math.max(endOfName(index, function), endOfName(index, "pg_catalog." + function));
      if (end > 0 && is(end, "(")) {
        return new Reference(
            function,
            end,
            function.equals(OwnSql.GET_COLUMNS) ? StatisticsViews.ATTRIBUTE_NUMBERS : null,
            true);
      }
    }
    return null;
  }

  private SqlTemplate rewrite(Connection own, int from, int to) throws SQLException {
    SqlTemplate sql = new SqlTemplate();
    // The text between tokens is kept: it holds comments and JDBC escapes.
    int copied =
        from == 0 || !tokens.get(from - 1).is("(")
            ? (from == 0 ? 0 : tokens.get(from).start())
            : tokens.get(from - 1).end();
    int index = from;
    while (index < to) {
      Token token = tokens.get(index);
      Reference reference = referenceAt(index);
      if (reference == null && token.kind() != Token.Kind.PARAMETER) {
        index++;
        continue;
      }
      sql.text(call.sql().substring(copied, token.start()));
      if (reference == null) {
        sql.parameter(call.parameter(++parameters));
        index++;
      } else {
        index = replace(own, sql, reference, index);
      }
      copied = tokens.get(index - 1).end();
    }
    return sql.text(
        call.sql()
            .substring(copied, to < tokens.size() ? tokens.get(to).start() : call.sql().length()));
  }

  /** Returns the token after what was replaced. */
  private int replace(Connection own, SqlTemplate sql, Reference reference, int start)
      throws SQLException {
    boolean isTable = isInTablePosition(start);
    int end = reference.end();
    SystemView view = reference.view();
    if (!reference.isFunction()) {
      if (!isTable) {
        sql.text(reference.name());
        return end;
      }
      sql.text("(").append(bound(own, requireNonNull(view))).text(")");
    } else {
      int close = closing(end);
      SqlTemplate table =
          new SqlTemplate()
              .text("(")
              .append(rewrite(own, end + 1, close))
              .text(")::pg_catalog.regclass");
      end = close + 1;
      if (view == null) {
        forget(own, table);
        sql.text("(SELECT true AS " + reference.name() + ")");
      } else {
        sql.text(
            isTable ? (is(start - 1, "lateral") ? "(" : "LATERAL (") : "pg_catalog.unnest(ARRAY(");
        sql.text("SELECT recorded.attnum::int2 AS attnum FROM (").append(bound(own, view));
        sql.text(
            ") AS recorded WHERE (SELECT c.oid FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace"
                + " WHERE n.nspname = recorded.schema_name::name AND c.relname = recorded.table_name::name) = ");
        sql.append(table).text(isTable ? " ORDER BY 1)" : " ORDER BY 1))");
      }
    }
    if (isTable && !isAlias(end)) {
      sql.text(" AS " + reference.name());
    }
    return end;
  }

  private ViewEngine.Bound bound(Connection own, SystemView view) throws SQLException {
    return engine.select(own, view.columns(), requireNonNull(snapshots.get(view)), asker);
  }

  private void forget(Connection own, SqlTemplate table) throws SQLException {
    QualifiedName name =
        new SqlTemplate()
            .text(
                "SELECT n.nspname, c.relname, pg_catalog.has_any_column_privilege(c.oid, 'SELECT') FROM pg_catalog.pg_class c"
                    + " JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace WHERE c.oid = ")
            .append(table)
            .query(
                own,
                statement -> {},
                row -> {
                  if (!row.next() || !row.getBoolean(3)) {
                    throw new SQLException(
                        OwnSql.DELETE_COLUMNS + " needs a table that the user may read", "42501");
                  }
                  return new QualifiedName(asker.catalog(), row.getString(1), row.getString(2));
                });
    Statistics statistics = requireNonNull(call.session().endpoint().account().statistics());
    statistics.catchUp(List.of(), DEFAULT_LIMIT);
    statistics.forgetPredicateColumns(name);
  }

  /** Whether the nearest clause before it, outside any closed parentheses, is FROM. */
  private boolean isInTablePosition(int index) {
    int before = index - 1;
    while (is(before, "(")) {
      before--;
    }
    if (is(before, "from") || is(before, "join") || is(before, "lateral")) {
      return true;
    }
    if (!is(before, ",")) {
      return false;
    }
    for (int depth = 0; before >= 0 && depth >= 0; before--) {
      depth += is(before, ")") ? 1 : is(before, "(") ? -1 : 0;
      if (depth == 0 && (is(before, "from") || is(before, "select") || is(before, "by"))) {
        return is(before, "from");
      }
    }
    return false;
  }

  private boolean isAlias(int index) {
    if (index >= tokens.size()) {
      return false;
    }
    Token token = tokens.get(index);
    return token.kind() == Token.Kind.QUOTED_NAME
        || (token.kind() == Token.Kind.WORD
            && !NOT_AN_ALIAS.contains(token.text().toLowerCase(Locale.ROOT)));
  }

  private int closing(int open) throws SQLException {
    int depth = 0;
    for (int i = open; i < tokens.size(); i++) {
      depth += is(i, "(") ? 1 : is(i, ")") ? -1 : 0;
      if (depth == 0) {
        return i;
      }
    }
    throw new SQLSyntaxErrorException("A parenthesis is not closed", "42601");
  }

  /** The token after the dotted name, or -1 if that name does not begin here. */
  private int endOfName(int index, String dotted) {
    int next = index;
    for (String part : dotted.split("\\.", -1)) {
      if ((next > index && !is(next++, "."))
          || next >= tokens.size()
          || !tokens.get(next++).isName(part)) {
        return -1;
      }
    }
    return next;
  }

  private boolean is(int index, String wordOrSymbol) {
    return index >= 0 && index < tokens.size() && tokens.get(index).is(wordOrSymbol);
  }
}
