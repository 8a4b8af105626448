package dev.jdbcgovernor.internal.plan;

import dev.jdbcgovernor.internal.sql.Dialect;
import dev.jdbcgovernor.internal.sql.GovernorCommand;
import dev.jdbcgovernor.internal.sql.SqlFacts;
import dev.jdbcgovernor.internal.sql.StatementFacts;
import dev.jdbcgovernor.internal.sql.TableName;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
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
          "hologres.hg_query_queues",
          "hologres.hg_classifiers",
          "hologres.hg_query_log",
          "hologres.hg_stat_activity",
          "hg_stat_activity");
  public static final String GET_COLUMNS = "pg_stat_get_predicate_columns";
  public static final String DELETE_COLUMNS = "pg_stat_delete_predicate_columns";

  /** Normalised text is cut short a little after this length. */
  public static final int WHOLE_TEXT_LENGTH = 2000;

  private static final Pattern FUNCTION_CALL =
      Pattern.compile("(?i)\\b(" + GET_COLUMNS + "|" + DELETE_COLUMNS + ") ?\\(");
  private static final Pattern PREDICATE_OPTION =
      Pattern.compile("(?i)\\banaly[sz]e ?\\( ?predicate ?\\)");
  private static final Pattern HOLOGRES_NAME = Pattern.compile("(?i)\\bhg_");

  /** Null for the database's own SQL. */
  static @Nullable OwnSql of(SqlFacts facts, Dialect dialect) {
    for (StatementFacts statement : new LinkedHashSet<>(facts.statements())) {
      OwnSql kind = of(statement, facts.normalized(), dialect);
      if (kind != null) {
        return facts.statements().size() > 1 ? SCRIPT : kind;
      }
    }
    return null;
  }

  private static @Nullable OwnSql of(StatementFacts statement, String text, Dialect dialect) {
    String tag = statement.commandTag();
    if (tag.equals(GovernorCommand.TAG)
        || (tag.equals("CALL")
            && (text.length() > WHOLE_TEXT_LENGTH || HOLOGRES_NAME.matcher(text).find()))) {
      return SCRIPT;
    }
    if (tag.equals("ANALYZE") && PREDICATE_OPTION.matcher(text).find()) {
      return ANALYZE_PREDICATE;
    }
    // DDL may be making an object of that name.
    if (statement.changesCatalog()) {
      return null;
    }
    if (statement.readTables().stream().anyMatch(OwnSql::isView)) {
      return VIEW;
    }
    return dialect.family() == Dialect.Family.POSTGRESQL && FUNCTION_CALL.matcher(text).find()
        ? FUNCTION
        : null;
  }

  public static boolean isView(TableName table) {
    String schema = table.schema() == null ? "" : table.schema().text() + ".";
    return table.catalog() == null
        && VIEWS.contains((schema + table.name().text()).toLowerCase(Locale.ROOT));
  }
}
