package dev.jdbcgovernor.internal.plan;

import dev.jdbcgovernor.internal.parser.Dialect;
import dev.jdbcgovernor.internal.parser.GovernorCommand;
import dev.jdbcgovernor.internal.parser.SqlFacts;
import dev.jdbcgovernor.internal.parser.StatementFacts;
import dev.jdbcgovernor.internal.parser.TableName;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The kinds of statement that the governor may answer itself. */
public enum OwnSql {
  GOVERNOR,
  VIEW,
  FUNCTION,
  ANALYZE_PREDICATE;

  public static final List<String> VIEWS =
      List.of("governor.predicate_columns", "governor.analyze_log");
  public static final String GET_COLUMNS = "pg_stat_get_predicate_columns";
  public static final String DELETE_COLUMNS = "pg_stat_delete_predicate_columns";

  private static final Pattern FUNCTION_CALL =
      Pattern.compile("(?i)\\b(" + GET_COLUMNS + "|" + DELETE_COLUMNS + ") ?\\(");
  private static final Pattern PREDICATE_OPTION =
      Pattern.compile("(?i)analy[sz]e ?\\( ?predicate ?\\)");

  /** Null for the database's own SQL. */
  static @Nullable OwnSql of(SqlFacts facts, Dialect dialect) {
    if (facts.statements().isEmpty()) {
      return null;
    }
    StatementFacts first = facts.statements().get(0);
    if (first.commandTag().equals(GovernorCommand.TAG)) {
      return GOVERNOR;
    }
    if (PREDICATE_OPTION.matcher(facts.normalized()).lookingAt()) {
      return ANALYZE_PREDICATE;
    }
    // DDL may be making an object of that name.
    if (first.changesCatalog()) {
      return null;
    }
    if (first.readTables().stream().anyMatch(OwnSql::isView)) {
      return VIEW;
    }
    return dialect.family() == Dialect.Family.POSTGRESQL
            && FUNCTION_CALL.matcher(facts.normalized()).find()
        ? FUNCTION
        : null;
  }

  public static boolean isView(TableName table) {
    String schema = table.schema() == null ? "" : table.schema().text() + ".";
    return table.catalog() == null
        && VIEWS.contains((schema + table.name().text()).toLowerCase(Locale.ROOT));
  }
}
