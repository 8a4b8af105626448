package dev.jdbcgovernor.internal.admin;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.analyze.StatisticsService;
import dev.jdbcgovernor.internal.database.OwnConnections;
import dev.jdbcgovernor.internal.execution.Session;
import dev.jdbcgovernor.internal.plan.OwnSql;
import dev.jdbcgovernor.internal.plan.Plan;
import dev.jdbcgovernor.internal.sql.Dialect;
import dev.jdbcgovernor.internal.sql.QualifiedName;
import dev.jdbcgovernor.internal.sql.StatementFacts;
import dev.jdbcgovernor.internal.sql.Token;
import dev.jdbcgovernor.internal.util.Futures;
import dev.jdbcgovernor.internal.vendor.SessionContext;
import dev.jdbcgovernor.internal.vendor.ViewEngine;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Answers any SELECT over our views and functions. Each is replaced by a subquery over bound
 * values, and the database evaluates the whole. It does so on a connection of ours, if that is not
 * one of the application's pool.
 */
final class ViewQuery {
  private static final Duration DEFAULT_LIMIT = Duration.ofSeconds(60);

  private final OwnCall call;
  private final SessionContext asker;
  private final ViewEngine engine;
  private final QueryTokens tokens;
  private final Map<SystemView, SystemView.Rows> snapshots = new HashMap<>();
  private int parameters;

  private ViewQuery(OwnCall call) {
    this.call = call;
    this.asker = call.session().verifiedContext();
    this.engine = requireNonNull(call.session().dataSource().vendor().viewEngine());
    this.tokens = new QueryTokens(Token.of(call.sql(), asker.dialect()));
  }

  static CommandResult run(OwnCall call) throws SQLException {
    StatementFacts statement = call.facts().statements().get(0);
    StatementFacts query = Objects.requireNonNullElse(statement.explained(), statement);
    if (!query.commandTag().equals("SELECT") || !query.writeTables().isEmpty()) {
      throw new SQLException(
          "The governor's views and functions can only be read, by a SELECT", "42809");
    }
    return new ViewQuery(call).run();
  }

  private CommandResult run() throws SQLException {
    for (int i = 0; i < tokens.size(); i++) {
      Reference reference = referenceAt(i);
      SystemView view = reference == null ? null : reference.view();
      if (view != null && !snapshots.containsKey(view)) {
        snapshots.put(view, view.rows().apply(call.session()));
      }
    }
    OwnConnections ownConnections = call.session().dataSource().databaseUser().ownConnections();
    // The caller already has one of the pool's connections, and there may be no second.
    ResultTable rows =
        ownConnections.areBorrowed() ? evaluateInSession() : evaluateOn(ownConnections);
    List<String> notes = PlanNotes.of(call.session().planner().plan(call.facts()), List.of());
    boolean inPlan = PlanNotes.fitIntoPlan(call.facts(), asker);
    Set<String> warnings = new LinkedHashSet<>(inPlan ? List.of() : notes);
    snapshots.values().forEach(snapshot -> warnings.addAll(snapshot.warnings()));
    return CommandResult.of(
        inPlan ? PlanNotes.appendedTo(rows, notes) : rows, List.copyOf(warnings));
  }

  private ResultTable evaluateOn(OwnConnections ownConnections) throws SQLException {
    CompletableFuture<ResultTable> result =
        ownConnections.submit(
            OwnConnections.Lane.VIEWS,
            own ->
                OwnConnections.withReadTimeout(
                    own,
                    call.limit(DEFAULT_LIMIT).plus(OwnConnections.TIMEOUT),
                    () -> engine.runAs(asker, own, () -> evaluate(own))));
    call.onCancel().accept(() -> result.cancel(false));
    try {
      return Futures.awaitOrFail(result, call.limit(DEFAULT_LIMIT));
    } catch (SQLTransientConnectionException e) {
      if (ownConnections.areBorrowed()) {
        return evaluateInSession();
      }
      throw e;
    }
  }

  private ResultTable evaluateInSession() throws SQLException {
    Session session = call.session();
    Plan plan = session.planner().plan(call.facts());
    try {
      ResultTable rows = evaluate(call.realConnection().get());
      session.ran(plan, 0);
      return rows;
    } catch (SQLException e) {
      session.failed(plan, e);
      throw e;
    }
  }

  private ResultTable evaluate(Connection own) throws SQLException {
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
        ResultTable::copyOf);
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
      int end = tokens.endOfName(index, view);
      if (end > 0 && !tokens.is(end, "(")) {
        return new Reference(
            view.substring(view.indexOf('.') + 1), end, SystemView.named(view), false);
      }
    }
    for (String function : List.of(OwnSql.GET_COLUMNS, OwnSql.DELETE_COLUMNS)) {
      int end =
          Math.max(
              tokens.endOfName(index, function), tokens.endOfName(index, "pg_catalog." + function));
      if (end > 0 && tokens.is(end, "(")) {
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
      if (reference == null
          && !call.prepared()
          && asker.dialect().family() == Dialect.Family.POSTGRESQL) {
        // An operator, which pgjdbc wants doubled in a prepared statement.
        sql.text("?" + token.text());
        index++;
      } else if (reference == null) {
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
    int end = reference.end();
    // EXTRACT(... FROM view.column) has a FROM as well.
    boolean isTable = tokens.isInTablePosition(start) && !tokens.is(end, ".");
    SystemView view = reference.view();
    if (!reference.isFunction()) {
      if (!isTable) {
        sql.text(reference.name());
        return end;
      }
      sql.text("(").append(bound(own, requireNonNull(view))).text(")");
    } else {
      int close = tokens.closing(end);
      SqlTemplate table =
          new SqlTemplate()
              .text("(")
              .append(rewrite(own, end + 1, close))
              .text(")::pg_catalog.regclass");
      end = close + 1;
      if (view == null) {
        if (call.facts().statements().get(0).explained() == null) {
          forget(own, table);
        }
        sql.text("(SELECT true AS " + reference.name() + ")");
      } else {
        sql.text(
            isTable
                ? (tokens.is(start - 1, "lateral") ? "(" : "LATERAL (")
                : "pg_catalog.unnest(ARRAY(");
        sql.text("SELECT listed.attnum FROM (SELECT ").append(table);
        sql.text(") AS given (id), LATERAL (SELECT recorded.attnum::int2 FROM (");
        sql.append(bound(own, view));
        sql.text(
            ") AS recorded WHERE (SELECT c.oid FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace"
                + " WHERE n.nspname = recorded.schema_name::name AND c.relname = recorded.table_name::name) = given.id"
                + " UNION SELECT pg_catalog.unnest(indkey::int2[]) FROM pg_catalog.pg_index WHERE indrelid = given.id"
                + ") AS listed (attnum) WHERE listed.attnum > 0");
        sql.text(isTable ? " ORDER BY 1)" : " ORDER BY 1))");
      }
    }
    if (isTable && !tokens.isAlias(end)) {
      sql.text(" AS " + reference.name());
    }
    return end;
  }

  private ViewEngine.Bound bound(Connection own, SystemView view) throws SQLException {
    return engine.select(own, view.columns(), requireNonNull(snapshots.get(view)).values(), asker);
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
    StatisticsService statistics =
        requireNonNull(call.session().dataSource().databaseUser().statistics());
    statistics.catchUp(List.of(), DEFAULT_LIMIT);
    statistics.forgetPredicateColumns(name);
  }
}
