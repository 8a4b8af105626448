package dev.jdbcgovernor.internal.admin;

import dev.jdbcgovernor.internal.plan.Plan;
import dev.jdbcgovernor.internal.sql.Dialect;
import dev.jdbcgovernor.internal.sql.QualifiedName;
import dev.jdbcgovernor.internal.sql.SqlFacts;
import dev.jdbcgovernor.internal.statistics.AnalyzeRun;
import dev.jdbcgovernor.internal.statistics.DueAnalyze;
import dev.jdbcgovernor.internal.vendor.SessionContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** What the governor adds to an EXPLAIN: lines in PostgreSQL's text plan, else warnings. */
public final class PlanNotes {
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
        && !facts.statements().get(0).explainsInOtherFormat();
  }

  /** A text plan with the notes at its end. */
  public static ResultTable appendedTo(ResultTable plan, List<String> notes) {
    return plan.withLines(notes.stream().flatMap(String::lines).toList());
  }

  private static String line(AnalyzeRun run) {
    QualifiedName table = run.table();
    DueAnalyze due = run.due();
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
