package dev.jdbcgovernor.internal.runtime;

import dev.jdbcgovernor.StatementSnapshot;
import dev.jdbcgovernor.internal.plan.Explanation;
import dev.jdbcgovernor.internal.plan.Plan;
import dev.jdbcgovernor.internal.vendor.SessionContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * An execution as it stands, or as it ended. Times are in nanoseconds. Its tables are resolved only
 * when someone looks, which keeps the catalog off the statement's path.
 */
public record ExecutionRecord(
    long queryId,
    Status status,
    Plan plan,
    long startEpochMs,
    long waited,
    long duration,
    boolean serverless,
    @Nullable String whyLocal,
    @Nullable String message,
    Map<String, String> tags,
    String caller,
    String threadName,
    @Nullable Long sessionId,
    @Nullable String traceId) {

  /** Hologres's words. */
  public enum Status {
    QUEUE,
    EXECUTE,
    SUCCESS,
    FAILED
  }

  public static List<StatementSnapshot> snapshots(List<ExecutionRecord> traces) {
    Map<Plan, Explanation> explained = new HashMap<>();
    return traces.stream()
        .map(trace -> trace.snapshot(explained.computeIfAbsent(trace.plan, Plan::explain)))
        .toList();
  }

  private StatementSnapshot snapshot(Explanation tables) {
    SessionContext context = plan.context();
    return new StatementSnapshot(
        queryId,
        status.name(),
        context.user(),
        context.catalog(),
        context.applicationName(),
        tables.warehouse(),
        plan.queueRules().name(),
        plan.classifier(),
        String.join(",", tables.commandTags()),
        plan.facts().digest(),
        plan.facts().normalized(),
        tables.readTables(),
        tables.writeTables(),
        tables.engineTypes(),
        startEpochMs,
        TimeUnit.NANOSECONDS.toMillis(waited),
        TimeUnit.NANOSECONDS.toMillis(duration),
        serverless ? "serverless" : "local",
        whyLocal,
        message,
        Map.copyOf(tags),
        caller,
        threadName,
        sessionId,
        traceId);
  }
}
