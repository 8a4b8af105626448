package dev.jdbcgovernor.internal.admin;

import static dev.jdbcgovernor.internal.vendor.ViewEngine.Type.DECIMAL;
import static dev.jdbcgovernor.internal.vendor.ViewEngine.Type.INTEGER;
import static dev.jdbcgovernor.internal.vendor.ViewEngine.Type.TEXT;
import static dev.jdbcgovernor.internal.vendor.ViewEngine.Type.TIMESTAMP;

import dev.jdbcgovernor.internal.analyze.StatisticsService;
import dev.jdbcgovernor.internal.execution.Session;
import dev.jdbcgovernor.internal.runtime.DataSourceContext;
import dev.jdbcgovernor.internal.runtime.DatabaseUser;
import dev.jdbcgovernor.internal.sql.QualifiedName;
import dev.jdbcgovernor.internal.statistics.AnalyzeRun;
import dev.jdbcgovernor.internal.statistics.PredicateColumns;
import dev.jdbcgovernor.internal.statistics.TableShape;
import dev.jdbcgovernor.internal.statistics.TableState;
import dev.jdbcgovernor.internal.util.Words;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** What has been recorded and analyzed, as views. */
final class StatisticsViews {
  private static final Duration LIMIT = Duration.ofSeconds(30);

  private record Recorded(QualifiedName table, int number, PredicateColumns.Use use) {}

  static final SystemView PREDICATE_COLUMNS =
      SystemView.of(StatisticsViews::recorded)
          .column("table_name", TEXT, row -> row.table().toString())
          .column("column_name", TEXT, row -> row.use().column())
          .column(
              "uses",
              TEXT,
              row ->
                  row.use().kinds().stream()
                      .map(Words::of)
                      .sorted()
                      .collect(Collectors.joining(",")))
          .column(
              "last_use",
              TIMESTAMP,
              row -> Instant.now().minusNanos(System.nanoTime() - row.use().lastUse()))
          .build();

  /** What {@code pg_stat_get_predicate_columns} selects from. */
  static final SystemView ATTRIBUTE_NUMBERS =
      SystemView.of(StatisticsViews::recorded)
          .column("schema_name", TEXT, row -> row.table().schema())
          .column("table_name", TEXT, row -> row.table().name())
          .column("attnum", INTEGER, Recorded::number)
          .build();

  static final SystemView ANALYZE_LOG =
      SystemView.ofMembers(
              Questions.ANALYZE_LOG,
              asker -> asker.dataSource().databaseUser().tableStats().nameInFleet(),
              StatisticsViews::visibleRuns)
          .column("started_at", TIMESTAMP, AnalyzeRun::start)
          .column("table_name", TEXT, run -> run.table().toString())
          .column("column_names", TEXT, run -> String.join(",", run.due().columns()))
          .column("reason", TEXT, run -> Words.of(run.due().reason()))
          .column("changes", INTEGER, run -> run.due().changes())
          .column("live_rows", INTEGER, run -> run.due().liveRows())
          .column("threshold", INTEGER, run -> run.due().threshold())
          .column("mode", TEXT, run -> run.awaited() ? "sync" : "async")
          .column(
              "duration_ms", DECIMAL, run -> BigDecimal.valueOf(run.duration().toNanos() / 1000, 3))
          .column("outcome", TEXT, run -> Words.of(run.outcome()))
          .column("detail", TEXT, AnalyzeRun::detail)
          .build();

  private StatisticsViews() {}

  private static List<Recorded> recorded(Session asker) throws SQLException {
    DatabaseUser databaseUser = asker.dataSource().databaseUser();
    StatisticsService statistics = databaseUser.statistics();
    if (statistics == null) {
      return List.of();
    }
    statistics.catchUp(List.of(), LIMIT);
    Predicate<QualifiedName> visible = visibleTo(asker);
    List<TableState> tables =
        databaseUser.tableStats().tables().stream()
            .filter(table -> visible.test(table.name()) && !table.predicateColumns().isEmpty())
            .sorted(Comparator.comparing(TableState::name))
            .toList();
    statistics.catchUp(tables, LIMIT);
    List<Recorded> rows = new ArrayList<>();
    for (TableState table : tables) {
      TableShape shape = table.shape();
      for (PredicateColumns.Use use : table.predicateColumns()) {
        for (TableShape.Column column :
            shape == null ? List.<TableShape.Column>of() : shape.columns()) {
          if (column.name().equals(use.column())) {
            rows.add(new Recorded(table.name(), column.number(), use));
          }
        }
      }
    }
    return rows;
  }

  private static Predicate<AnalyzeRun> visibleRuns(Session asker) {
    Predicate<QualifiedName> visible = visibleTo(asker);
    String user = asker.planner().context().user();
    return run -> run.user().equals(user) || visible.test(run.table());
  }

  /**
   * Where the catalog hides tables from some users, each sees those that it has named itself. A
   * fleet's operator has named none, and may see every statement anyway.
   */
  private static Predicate<QualifiedName> visibleTo(Session asker) {
    DataSourceContext dataSource = asker.dataSource();
    StatisticsService statistics = dataSource.databaseUser().statistics();
    if (statistics == null
        || dataSource.vendor().showsAllTableNames()
        || (dataSource.isAdmin() && dataSource.runtime().members().isFleet())) {
      return table -> true;
    }
    return statistics.tables().stream().map(TableState::name).collect(Collectors.toSet())::contains;
  }
}
