package dev.jdbcgovernor.internal.advice;

import static dev.jdbcgovernor.internal.advice.Figures.count;
import static dev.jdbcgovernor.internal.advice.Figures.time;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.jdbcgovernor.DigestSnapshot;
import dev.jdbcgovernor.internal.admission.CallerStatus;
import dev.jdbcgovernor.internal.analyze.StatisticsService;
import dev.jdbcgovernor.internal.plan.ThreadTags;
import dev.jdbcgovernor.internal.runtime.DataSourceContext;
import dev.jdbcgovernor.internal.runtime.GovernorRuntime;
import dev.jdbcgovernor.internal.sql.QualifiedName;
import dev.jdbcgovernor.internal.statistics.AnalyzeRun;
import dev.jdbcgovernor.internal.statistics.Outcome;
import dev.jdbcgovernor.rules.Rules;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/** Names the settings, permissions and changes of code that would have helped. */
final class SettingAdvisor {
  private static final String KIND = "setting";
  private static final int MAX_TABLES_NAMED = 5;

  /** The SQLState of a standby, on which no permission would help. */
  private static final String READ_ONLY = "25006";

  private static final String FIND_REPEATED =
      """
      -- Use a join, an IN list or a batch in place of the loop. In this list, look for a statement with very many calls:
      GOVERNOR SHOW DIGESTS;
      """;
  private static final String FIND_IDLE =
      """
      -- Return the connection before slow work, such as a call to another service.
      -- While the caller runs, this shows the statement after which it pauses:
      GOVERNOR SHOW CONNECTIONS;
      """;

  private SettingAdvisor() {}

  static List<Finding> onCallers(GovernorRuntime runtime, List<DigestSnapshot> allDigests) {
    List<CallerStatus> callers =
        runtime.poolGates().stream().flatMap(gate -> gate.callers().stream()).toList();
    Set<String> known =
        callers.stream().map(CallerStatus::name).filter(Objects::nonNull).collect(toSet());
    Map<String, Long> logged = runtime.history().loggedTimeByCaller();
    // A statement's call site may differ from that of its borrow.
    long loggedByOthers =
        logged.entrySet().stream()
            .filter(entry -> !known.contains(entry.getKey()))
            .mapToLong(Map.Entry::getValue)
            .sum();
    double allStatementsMs =
        allDigests.stream().mapToDouble(each -> each.totalTimeMs() + each.totalWaitMs()).sum();
    double unloggedMs = longestUnloggedMs(runtime.rules());
    List<Finding> findings = new ArrayList<>();
    for (CallerStatus caller : callers) {
      String name = caller.name();
      if (name == null) {
        continue;
      }
      String key = ThreadTags.keyOfCaller(name);
      String subject = Objects.requireNonNullElse(key, "caller") + " " + name;
      double heldMs = caller.totalHeld() / 1e6;
      double p50Ms = caller.p50() / 1e6;
      String held =
          "Its %s borrows held a connection for %s in all, with a median of %s. "
              .formatted(count(caller.borrows()), time(heldMs), time(p50Ms));
      // No statement is timed for its caller, unless it is slow enough for the log.
      double loggedMs = (logged.getOrDefault(name, 0L) + (key == null ? loggedByOthers : 0)) / 1e6;
      double mostMs = Math.min(allStatementsMs, loggedMs + caller.statements() * unloggedMs);
      if (CallerPolicy.repeatsStatements(caller.borrows(), caller.statements(), p50Ms)) {
        String statements = count((double) caller.statements() / caller.borrows());
        String evidence =
            held + "Each ran " + statements + " statements on average, as N+1 queries do.";
        findings.add(new Finding(heldMs, KIND, subject, evidence, FIND_REPEATED));
      } else if (CallerPolicy.idles(caller.borrows(), p50Ms, heldMs, mostMs)) {
        String evidence =
            held
                + "For at least %s of that, it was idle or read a result slowly."
                    .formatted(time(heldMs - mostMs));
        findings.add(new Finding(heldMs - mostMs, KIND, subject, evidence, FIND_IDLE));
      }
    }
    return findings;
  }

  private static double longestUnloggedMs(Rules rules) {
    return rules.warehouses().values().stream()
        .flatMap(warehouse -> warehouse.queues().values().stream())
        .mapToLong(queue -> queue.logMinDurationMs().orElse(rules.logMinDurationMs()))
        .map(millis -> millis < 0 ? Integer.MAX_VALUE : millis)
        .max()
        .orElse(Integer.MAX_VALUE);
  }

  /** Takes one data source for each database and user. */
  static List<Finding> onStatistics(
      Rules rules, RulesSnippets text, List<DataSourceContext> sources) {
    List<Finding> findings = new ArrayList<>();
    Map<QualifiedName, Long> loads = new TreeMap<>();
    for (DataSourceContext source : sources) {
      StatisticsService statistics = source.databaseUser().statistics();
      if (statistics == null) {
        continue;
      }
      loads.putAll(statistics.joinedAfterUncommittedLoad());
      String user = source.report().context().user();
      List<QualifiedName> refused = refusedTo(user, source.databaseUser().tableStats().log());
      if (!refused.isEmpty() && rules.statistics().analyzeFunction().isEmpty()) {
        String evidence =
            "The statistics of %s were out of date, and the database did not let this user run ANALYZE."
                .formatted(listed(refused));
        findings.add(
            new Finding(
                0,
                KIND,
                "permission for user " + user,
                evidence,
                statistics.permissionScript(refused, user) + "\n"));
      }
    }
    if (!loads.isEmpty() && !rules.statistics().analyzeInTransaction()) {
      String evidence =
          ("A transaction changed %s rows and then ran a join, which was planned with the old statistics of %s."
                  + " With this setting the table is analyzed first, and is locked against ANALYZE, VACUUM and DDL until the transaction ends.")
              .formatted(count(Collections.max(loads.values())), listed(loads.keySet()));
      findings.add(
          new Finding(
              0,
              KIND,
              "analyze_in_transaction",
              evidence,
              text.statistics(RulesSnippets.Setting.of("analyze_in_transaction", true))));
    }
    return findings;
  }

  /** The tables whose latest run by this user was not permitted. */
  private static List<QualifiedName> refusedTo(String user, List<AnalyzeRun> log) {
    Map<QualifiedName, Outcome> latest = new TreeMap<>();
    log.stream()
        .filter(run -> run.user().equals(user) && !run.detail().contains(READ_ONLY))
        .forEach(run -> latest.put(run.table(), run.outcome()));
    latest.values().removeIf(outcome -> outcome != Outcome.NOT_PERMITTED);
    return List.copyOf(latest.keySet());
  }

  private static String listed(Collection<QualifiedName> tables) {
    int more = tables.size() - MAX_TABLES_NAMED;
    return tables.stream()
        .limit(MAX_TABLES_NAMED)
        .map(QualifiedName::toString)
        .collect(joining(", ", "", more > 0 ? " and " + more + " more" : ""));
  }
}
