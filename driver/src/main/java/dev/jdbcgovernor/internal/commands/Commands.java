package dev.jdbcgovernor.internal.commands;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.parser.GovernorCommand;
import dev.jdbcgovernor.internal.parser.SqlFacts;
import dev.jdbcgovernor.internal.parser.TableName;
import dev.jdbcgovernor.internal.plan.Explanation;
import dev.jdbcgovernor.internal.plan.OwnSql;
import dev.jdbcgovernor.internal.plan.Planner;
import dev.jdbcgovernor.internal.runtime.Account;
import dev.jdbcgovernor.internal.session.Session;
import dev.jdbcgovernor.internal.statistics.AnalyzeRun;
import dev.jdbcgovernor.internal.statistics.Outcome;
import dev.jdbcgovernor.internal.vendor.TableInfo;
import dev.jdbcgovernor.internal.vendor.ViewEngine;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Says which statements are ours, and answers them. None of them waits in a queue. */
public final class Commands {
  static final Duration LOOKUP_LIMIT = Duration.ofSeconds(2);

  private Commands() {}

  /** Where the server has an object of one of our names itself, the statement is the server's. */
  public static boolean claims(Session session, SqlFacts facts) {
    OwnSql kind = session.planner().plan(facts).effects().ownSql();
    if (kind == null || kind == OwnSql.GOVERNOR) {
      return kind != null;
    }
    Account account = session.endpoint().account();
    ViewEngine engine = account.vendor().viewEngine();
    if (engine == null || account.statistics() == null) {
      return false;
    }
    if (kind == OwnSql.VIEW) {
      List<TableName> ours =
          facts.statements().get(0).readTables().stream().filter(OwnSql::isView).toList();
      return account.resolver(session.planner().context()).resolve(ours).stream()
          .allMatch(table -> table.kind() == TableInfo.Kind.UNKNOWN);
    }
    try {
      return !account.side().ask(own -> engine.hasRoutine(own, OwnSql.GET_COLUMNS), LOOKUP_LIMIT);
    } catch (SQLException unavailable) {
      return true;
    }
  }

  public static Answer answer(Call call) throws SQLException {
    return switch (requireNonNull(call.session().planner().plan(call.facts()).effects().ownSql())) {
      case GOVERNOR -> explain(call);
      case VIEW, FUNCTION -> ViewQuery.run(call);
      case ANALYZE_PREDICATE -> analyze(call);
    };
  }

  private static Answer explain(Call call) throws SQLException {
    Planner planner = call.session().planner();
    SqlFacts facts =
        planner.factsOf(GovernorCommand.explained(call.sql(), planner.context().dialect()));
    if (facts.statements().isEmpty()) {
      throw new SQLSyntaxErrorException("Expected GOVERNOR EXPLAIN and a statement", "42601");
    }
    Explanation explanation = planner.explain(facts);
    Map<String, @Nullable String> row = explanation.columns();
    return new Answer(
        RowSets.ofText(List.copyOf(row.keySet()), List.of(new ArrayList<>(row.values()))),
        explanation.neverQueues()
            ? List.of("A statement of this kind never waits in its queue")
            : List.of());
  }

  private static Answer analyze(Call call) throws SQLException {
    List<TableName> tables = call.facts().statements().get(0).writeTables();
    if (tables.isEmpty() || call.facts().statements().size() > 1) {
      throw new SQLSyntaxErrorException(
          "Expected ANALYZE (PREDICATE) and a table, as a statement by itself", "42601");
    }
    call.connect().run();
    List<String> warnings = new ArrayList<>();
    for (TableName table : tables) {
      AnalyzeRun run =
          call.session().analyzeNow(call.facts(), table, call.limit(Duration.ofHours(1)));
      if (run.outcome() == Outcome.DONE) {
        continue;
      }
      String report =
          requireNonNull(call.session().endpoint().account().statistics()).describe(run);
      if (run.outcome() == Outcome.FAILED) {
        throw new SQLException(report, "HY000");
      }
      warnings.add(report);
    }
    return new Answer(null, warnings);
  }
}
