package dev.jdbcgovernor.internal.jdbc;

import dev.jdbcgovernor.internal.analyze.TableUsage;
import dev.jdbcgovernor.internal.execution.Execution;
import dev.jdbcgovernor.internal.plan.Plan;
import dev.jdbcgovernor.internal.statistics.AnalyzeRun;
import java.sql.ResultSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is left to do with an execution's results. Most executions have nothing.
 *
 * @param analyzed the ANALYZE runs that an EXPLAIN is to mention
 * @param countsFollow whether changed rows can be counted only as the results are read
 */
record FollowUp(Plan plan, List<AnalyzeRun> analyzed, boolean countsFollow) {
  static @Nullable FollowUp of(Execution execution, @Nullable Object result) {
    Plan plan = execution.plan();
    TableUsage usage = plan.usage();
    boolean countsFollow =
        usage != null
            && plan.effects().changesRows()
            && !execution.isOffloaded()
            && (result instanceof ResultSet
                || Boolean.TRUE.equals(result)
                || plan.facts().statements().size() > 1);
    boolean explainsAnalysis = usage != null && usage.explains() && !execution.analyzed().isEmpty();
    return countsFollow || explainsAnalysis || plan.explainedQueue() != null
        ? new FollowUp(plan, explainsAnalysis ? execution.analyzed() : List.of(), countsFollow)
        : null;
  }
}
