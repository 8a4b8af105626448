package dev.jdbcgovernor.internal.plan;

import dev.jdbcgovernor.internal.sql.Dialect;
import dev.jdbcgovernor.internal.sql.GovernorCommand;
import dev.jdbcgovernor.internal.sql.SqlFacts;
import dev.jdbcgovernor.internal.sql.StatementFacts;
import dev.jdbcgovernor.internal.sql.TableName;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The kinds of statement that the governor may answer itself. */
public enum OwnSql {
  /** Commands, or a string of several statements of which some may be ours. */
  SCRIPT,
  VIEW,
  FUNCTION,
  ANALYZE_PREDICATE;

  public static final List<String> VIEWS =
      List.of(
          "governor.predicate_columns",
          "governor.analyze_log",
          "governor.digests",
          "governor.connections",
          "governor.callers",
          "governor.advice",
          "hologres.hg_query_queues",
          "hologres.hg_classifiers",
          "hologres.hg_query_log",
          "hologres.hg_stat_activity",
          "hg_stat_activity");
  public static final String GET_COLUMNS = "pg_stat_get_predicate_columns";
  public static final String DELETE_COLUMNS = "pg_stat_delete_predicate_columns";

  /** Null for the database's own SQL. */
  static @Nullable OwnSql of(SqlFacts facts, Dialect dialect) {
    for (StatementFacts statement : new LinkedHashSet<>(facts.statements())) {
      OwnSql kind = of(statement, dialect);
      if (kind != null) {
        return facts.statements().size() > 1 ? SCRIPT : kind;
      }
    }
    return null;
  }

  private static @Nullable OwnSql of(StatementFacts statement, Dialect dialect) {
    String tag = statement.commandTag();
    Set<String> routines = statement.calledRoutines();
    if (tag.equals(GovernorCommand.TAG)
        || (tag.equals("CALL")
            && routines.stream()
                .anyMatch(name -> name.toLowerCase(Locale.ROOT).startsWith("hg_")))) {
      return SCRIPT;
    }
    if (statement.analyzesPredicateColumns()) {
      return ANALYZE_PREDICATE;
    }
    // DDL may be making an object of that name.
    if (statement.changesCatalog()) {
      return null;
    }
    if (statement.readTables().stream().anyMatch(OwnSql::isView)) {
      return VIEW;
    }
    return dialect.family() == Dialect.Family.POSTGRESQL
            && (routines.contains(GET_COLUMNS) || routines.contains(DELETE_COLUMNS))
        ? FUNCTION
        : null;
  }

  public static boolean isView(TableName table) {
    String schema = table.schema() == null ? "" : table.schema().text() + ".";
    return table.catalog() == null
        && VIEWS.contains((schema + table.name().text()).toLowerCase(Locale.ROOT));
  }
}
