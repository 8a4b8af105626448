package dev.jdbcgovernor.internal.commands;

import dev.jdbcgovernor.internal.parser.Dialect;
import dev.jdbcgovernor.internal.parser.QualifiedName;
import dev.jdbcgovernor.internal.parser.SqlFacts;
import dev.jdbcgovernor.internal.plan.Plan;
import dev.jdbcgovernor.internal.statistics.AnalyzeRun;
import dev.jdbcgovernor.internal.statistics.Due;
import dev.jdbcgovernor.internal.vendor.SessionContext;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the governor adds to an EXPLAIN: lines in PostgreSQL's text plan, else warnings. */
public final class PlanNotes {
  private static final Pattern OTHER_FORMAT =
      Pattern.compile("(?i)explain ?\\([^)]*\\bformat (?!text\\b)");

  private PlanNotes() {}

  /** Each note is one or more lines. */
  public static List<String> of(Plan plan, List<AnalyzeRun> runs) {
    List<String> notes = new ArrayList<>();
    if (plan.explainedQueue() != null) {
      notes.add("Query Queue: " + plan.explainedQueue());
    }
    if (!runs.isEmpty()) {
      notes.add(
          runs.stream()
              .map(PlanNotes::line)
              .collect(Collectors.joining("\n  ", "RunTime Analyze Information\n  ", "")));
    }
    return notes;
  }

  public static boolean fitIntoPlan(SqlFacts facts, SessionContext context) {
    return context.dialect().family() == Dialect.Family.POSTGRESQL
        && facts.statements().size() == 1
        && !OTHER_FORMAT.matcher(facts.normalized()).find();
  }

  /** Reads and closes a text plan, and returns it with the notes at its end. */
  public static ResultSet appendedTo(ResultSet plan, List<String> notes) throws SQLException {
    try (plan) {
      List<List<@Nullable String>> lines = new ArrayList<>();
      while (plan.next()) {
        lines.add(Collections.singletonList(plan.getString(1)));
      }
      notes.stream()
          .flatMap(String::lines)
          .forEach(line -> lines.add(Collections.singletonList(line)));
      return RowSets.ofText(List.of(plan.getMetaData().getColumnLabel(1)), lines);
    }
  }

  private static String line(AnalyzeRun run) {
    QualifiedName table = run.table();
    Due due = run.due();
    String ending =
        switch (run.outcome()) {
          case DONE ->
              String.format(Locale.ROOT, "time: %.3f ms, sync", run.duration().toNanos() / 1e6);
          case RUNNING -> "time: not finished, async";
          case SKIPPED -> "skipped: the table is locked";
          case NOT_PERMITTED -> "skipped: not permitted";
          case FAILED -> "failed";
        };
    return String.format(
        Locale.ROOT,
        "\"%s.%s%s\" %s, changes: %d (%d in this transaction), live rows: %d, threshold: %d",
        table.schema().isEmpty() ? table.catalog() : table.schema(),
        table.name(),
        due.columns().isEmpty() ? "" : "(" + String.join(",", due.columns()) + ")",
        ending,
        due.changes(),
        run.changesInTransaction(),
        due.liveRows(),
        due.threshold());
  }
}
