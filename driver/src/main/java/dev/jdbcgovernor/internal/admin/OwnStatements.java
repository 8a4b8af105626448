package dev.jdbcgovernor.internal.admin;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.execution.Session;
import dev.jdbcgovernor.internal.plan.Explanation;
import dev.jdbcgovernor.internal.plan.OwnSql;
import dev.jdbcgovernor.internal.plan.Planner;
import dev.jdbcgovernor.internal.runtime.DatabaseUser;
import dev.jdbcgovernor.internal.sql.GovernorCommand;
import dev.jdbcgovernor.internal.sql.Identifier;
import dev.jdbcgovernor.internal.sql.QualifiedName;
import dev.jdbcgovernor.internal.sql.SqlFacts;
import dev.jdbcgovernor.internal.sql.TableName;
import dev.jdbcgovernor.internal.statistics.AnalyzeRun;
import dev.jdbcgovernor.internal.statistics.Outcome;
import dev.jdbcgovernor.internal.vendor.TableInfo;
import dev.jdbcgovernor.internal.vendor.ViewEngine;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Says which statements are ours, and answers them. None of them waits in a queue. */
public final class OwnStatements {
  static final Duration LOOKUP_LIMIT = Duration.ofSeconds(2);

  private OwnStatements() {}

  /** Where the server has an object of one of our names itself, the statement is the server's. */
  public static boolean handles(Session session, SqlFacts facts, String sql) {
    return handles(session, session.planner(), facts, sql);
  }

  /** For a caller that has the session's planner at hand. */
  public static boolean handles(Session session, Planner planner, SqlFacts facts, String sql) {
    OwnSql kind = planner.effectsOf(facts).ownSql();
    return kind != null && handles(kind, session, facts, sql);
  }

  private static boolean handles(OwnSql kind, Session session, SqlFacts facts, String sql) {
    DatabaseUser databaseUser = session.dataSource().databaseUser();
    boolean hasViews = databaseUser.vendor().viewEngine() != null;
    return switch (kind) {
      case SCRIPT -> handlesScript(session, partsOf(session, sql));
      case VIEW -> {
        List<TableName> ours =
            facts.statements().get(0).readTables().stream().filter(OwnSql::isView).toList();
        yield hasViews
            && databaseUser.resolver(session.planner().context()).resolve(ours).stream()
                .allMatch(table -> table.kind() == TableInfo.Kind.UNKNOWN);
      }
      case FUNCTION, ANALYZE_PREDICATE ->
          databaseUser.statistics() != null
              && !serverHas(
                  session, new TableName(null, null, new Identifier(OwnSql.GET_COLUMNS, false)));
    };
  }

  public static CommandResult answer(OwnCall call) throws SQLException {
    return switch (requireNonNull(call.session().planner().plan(call.facts()).effects().ownSql())) {
      case SCRIPT -> {
        List<ScriptPart> parts = partsOf(call.session(), call.sql());
        yield parts.get(0).isExplain() ? explain(call) : OwnScript.run(call, parts);
      }
      case VIEW, FUNCTION -> ViewQuery.run(call);
      case ANALYZE_PREDICATE -> analyze(call);
    };
  }

  private static List<ScriptPart> partsOf(Session session, String sql) {
    return ScriptPart.of(sql, session.planner().context().dialect());
  }

  private static boolean handlesScript(Session session, List<ScriptPart> parts) {
    Set<TableName> called = new LinkedHashSet<>();
    for (ScriptPart part : parts) {
      if (part.procedure() != null) {
        called.add(part.procedureName());
      } else if (part.isCommand()
          || part.isExplain()
          || (parts.size() > 1 && handles(session, session.factsOf(part.sql()), part.sql()))) {
        return true;
      }
    }
    return called.stream().anyMatch(procedure -> !serverHas(session, procedure));
  }

  /** A server that cannot be asked must not keep an operator from acting. */
  private static boolean serverHas(Session session, TableName routine) {
    DatabaseUser databaseUser = session.dataSource().databaseUser();
    List<QualifiedName> places =
        databaseUser.vendor().candidates(routine, session.planner().context());
    ViewEngine engine = databaseUser.vendor().viewEngine();
    try {
      return engine != null
          && databaseUser.ownConnections().ask(own -> engine.hasRoutine(own, places), LOOKUP_LIMIT);
    } catch (SQLException unavailable) {
      return false;
    }
  }

  private static CommandResult explain(OwnCall call) throws SQLException {
    Planner untagged = call.session().planner();
    Planner planner = untagged.tagged(untagged.tagsOf(call.sql()));
    SqlFacts facts =
        planner.factsOf(GovernorCommand.explained(call.sql(), planner.context().dialect()));
    if (facts.statements().isEmpty()) {
      throw new SQLSyntaxErrorException("Expected GOVERNOR EXPLAIN and a statement", "42601");
    }
    // This fills the catalog's cache even while we have no connection of our own.
    call.session().resolveInPlace(planner.plan(facts));
    Explanation explanation = planner.explain(facts);
    Map<String, @Nullable String> row = explanation.columns();
    return CommandResult.of(
        ResultTable.ofText(row),
        explanation.neverQueues() || planner.plan(facts).effects().ownSql() == OwnSql.VIEW
            ? List.of("A statement of this kind never waits in its queue")
            : List.of());
  }

  private static CommandResult analyze(OwnCall call) throws SQLException {
    List<TableName> tables = call.facts().statements().get(0).writeTables();
    if (tables.isEmpty()) {
      throw new SQLSyntaxErrorException("Expected ANALYZE (PREDICATE) and a table", "42601");
    }
    call.realConnection().get();
    List<String> warnings = new ArrayList<>();
    List<AnalyzeRun> runs = new ArrayList<>();
    for (TableName table : tables) {
      runs.addAll(
          call.session()
              .statistics()
              .analyzeNow(call.facts(), table, call.limit(Duration.ofHours(1))));
    }
    for (AnalyzeRun run : runs) {
      if (run.outcome() == Outcome.DONE) {
        continue;
      }
      String report =
          requireNonNull(call.session().dataSource().databaseUser().statistics()).describe(run);
      if (run.outcome() == Outcome.FAILED) {
        throw new SQLException(report, "HY000");
      }
      warnings.add(report);
    }
    return new CommandResult(List.of(CommandResult.Result.DONE), warnings);
  }
}
