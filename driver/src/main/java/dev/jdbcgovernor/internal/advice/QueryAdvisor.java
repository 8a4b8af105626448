package dev.jdbcgovernor.internal.advice;

import static dev.jdbcgovernor.internal.advice.Figures.count;
import static dev.jdbcgovernor.internal.advice.Figures.time;
import static java.util.stream.Collectors.groupingBy;

import dev.jdbcgovernor.DigestSnapshot;
import dev.jdbcgovernor.internal.advice.QueryInspection.Wish;
import dev.jdbcgovernor.internal.database.OwnConnections;
import dev.jdbcgovernor.internal.database.OwnConnections.Lane;
import dev.jdbcgovernor.internal.plan.Plan;
import dev.jdbcgovernor.internal.runtime.DataSourceContext;
import dev.jdbcgovernor.internal.sql.FactsCache;
import dev.jdbcgovernor.internal.sql.StatementFacts;
import dev.jdbcgovernor.internal.util.Futures;
import dev.jdbcgovernor.internal.util.Log;
import dev.jdbcgovernor.internal.vendor.PlanInspector;
import dev.jdbcgovernor.internal.vendor.SessionContext;
import java.lang.System.Logger.Level;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Has the costliest statements inspected on our own connections, and merges what they want. */
final class QueryAdvisor {
  private static final Set<String> PLANNED =
      Set.of("SELECT", "INSERT", "UPDATE", "DELETE", "MERGE");
  private static final int MAX_DIGESTS = 20;
  private static final int MIN_CALLS = 5;
  private static final int MIN_TOTAL_MS = 250;
  private static final double MIN_SHARE_OF_TIME = 0.01;

  /** An application with a schema for each tenant sends one digest to many tables. */
  private static final int MAX_SESSIONS_PER_DIGEST = 3;

  private QueryAdvisor() {}

  /**
   * @param sources one for each database and user
   * @param digests those that took the most time first
   */
  static List<Finding> advise(
      List<DataSourceContext> sources, List<DigestSnapshot> digests, long deadline) {
    double allMs = digests.stream().mapToDouble(DigestSnapshot::totalTimeMs).sum();
    List<DigestSnapshot> costly =
        digests.stream()
            .filter(digest -> digest.calls() >= MIN_CALLS)
            .filter(each -> each.totalTimeMs() >= Math.max(MIN_TOTAL_MS, allMs * MIN_SHARE_OF_TIME))
            .limit(MAX_DIGESTS)
            .toList();
    List<Wish> wishes = new CopyOnWriteArrayList<>();
    List<CompletableFuture<Boolean>> running = new ArrayList<>();
    for (DataSourceContext source : sources) {
      List<QueryInspection> inspections = inspectionsOf(source, costly, deadline);
      if (!inspections.isEmpty()) {
        OwnConnections connections = source.databaseUser().ownConnections();
        // Statements wait for the look-ups, so that lane must stay free.
        Lane lane = connections.areBorrowed() ? Lane.MAINTENANCE : Lane.VIEWS;
        running.add(connections.submit(lane, own -> run(own, inspections, wishes::add, deadline)));
      }
    }
    for (CompletableFuture<Boolean> work : running) {
      try {
        Futures.awaitOrFail(work, Duration.ofNanos(Math.max(0, deadline - System.nanoTime())));
      } catch (SQLException e) {
        Log.sometimes(
            Level.INFO,
            QueryAdvisor.class,
            () ->
                "The advice may lack indexes and statistics, because the database did not answer in time ("
                    + Log.codeOf(e)
                    + ")");
      }
    }
    return merge(wishes);
  }

  private static List<QueryInspection> inspectionsOf(
      DataSourceContext source, List<DigestSnapshot> costly, long deadline) {
    if (costly.isEmpty()) {
      return List.of();
    }
    Map<String, List<Plan>> plans =
        source.databaseUser().plans().cached().stream()
            .collect(groupingBy(plan -> plan.facts().digest()));
    List<QueryInspection> inspections = new ArrayList<>();
    for (DigestSnapshot digest : costly) {
      Set<List<Object>> sessions = new HashSet<>();
      for (Plan plan : plans.getOrDefault(digest.digest(), List.of())) {
        SessionContext session = plan.context();
        PlanInspector inspector = source.vendor().planInspector(source.report(), session, deadline);
        if (inspector != null
            && session.user().equals(digest.user())
            && canBePlannedElsewhere(source, plan)
            && sessions.size() < MAX_SESSIONS_PER_DIGEST
            && sessions.add(List.of(session.role(), session.searchPath()))) {
          FactsCache.shared(session.dialect())
              .wholeText(plan.facts())
              .ifPresent(sql -> inspections.add(new QueryInspection(inspector, digest, sql)));
        }
      }
    }
    return inspections;
  }

  /** On our connection, the name of a temporary table would mean another table, or none. */
  private static boolean canBePlannedElsewhere(DataSourceContext source, Plan plan) {
    if (plan.facts().statements().size() != 1) {
      return false;
    }
    StatementFacts statement = plan.facts().statements().get(0);
    return PLANNED.contains(statement.commandTag())
        && (!statement.readTables().isEmpty() || statement.hasWhere() != null)
        && Stream.concat(statement.readTables().stream(), statement.writeTables().stream())
            .noneMatch(table -> source.vendor().isTemporary(table, plan.context()));
  }

  private static boolean run(
      Connection own, List<QueryInspection> inspections, Consumer<Wish> wishes, long deadline)
      throws SQLException {
    for (QueryInspection inspection : inspections) {
      try {
        inspection.run(own, wishes);
      } catch (SQLException e) {
        if (own.isClosed() || System.nanoTime() - deadline >= 0) {
          throw e;
        }
        Log.write(
            Level.DEBUG,
            "No advice for digest " + inspection.digest().digest() + ": " + Log.codeOf(e));
      }
    }
    return true;
  }

  /**
   * Of the indexes that start with the same column, the first to be built ends the others' need.
   */
  private static List<Finding> merge(List<Wish> wishes) {
    Map<List<Object>, List<Wish>> alike = new LinkedHashMap<>();
    for (Wish wish : wishes) {
      Object columns = wish.kind().equals("index") ? wish.columns().get(0) : wish.columns();
      alike
          .computeIfAbsent(List.of(wish.kind(), wish.table(), columns), key -> new ArrayList<>())
          .add(wish);
    }
    return alike.values().stream().map(QueryAdvisor::findingOf).toList();
  }

  private static Finding findingOf(List<Wish> alike) {
    List<DigestSnapshot> digests =
        alike.stream()
            .map(Wish::digest)
            .distinct()
            .sorted(Comparator.comparingDouble(DigestSnapshot::totalTimeMs).reversed())
            .toList();
    Wish wish =
        alike.stream()
            .max(
                Comparator.comparingInt((Wish each) -> each.columns().size())
                    .thenComparingDouble(each -> each.digest().totalTimeMs()))
            .orElseThrow();
    double totalMs = digests.stream().mapToDouble(DigestSnapshot::totalTimeMs).sum();
    String evidence =
        "%s executions of %s took %s in all. %s %s"
            .formatted(
                count(digests.stream().mapToLong(DigestSnapshot::calls).sum()),
                digests.size() == 1 ? "one statement" : digests.size() + " statements",
                time(totalMs),
                wish.reason(),
                Figures.statement(wish.digest()));
    String subject = wish.table() + " (" + String.join(", ", wish.columns()) + ")";
    // An index saves most of that time. A better estimate only may.
    double valueMs = wish.kind().equals("index") ? totalMs : totalMs / 2;
    return new Finding(valueMs, wish.kind(), subject, evidence, wish.action());
  }
}
