package dev.jdbcgovernor.internal.advice;

import dev.jdbcgovernor.AdviceSnapshot;
import dev.jdbcgovernor.DigestSnapshot;
import dev.jdbcgovernor.internal.runtime.DataSourceContext;
import dev.jdbcgovernor.internal.runtime.DatabaseUser;
import dev.jdbcgovernor.internal.runtime.GovernorRuntime;
import dev.jdbcgovernor.rules.Rules;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Collects every kind of advice for one rules source, and ranks it. */
public final class Advisor {
  /** It is well below the time for which a fleet waits for its members' answers. */
  private static final Duration TIME_LIMIT = Duration.ofSeconds(3);

  private static final int MAX_ADVICE = 50;

  private Advisor() {}

  /**
   * Returns the most valuable advice first.
   *
   * @param isShown whether a database user's statements may be shown
   */
  public static List<AdviceSnapshot> advise(GovernorRuntime runtime, Predicate<String> isShown) {
    long deadline = System.nanoTime() + TIME_LIMIT.toNanos();
    List<DigestSnapshot> allDigests = runtime.history().digests(digest -> false);
    List<DigestSnapshot> digests =
        allDigests.stream().filter(digest -> isShown.test(digest.user())).toList();
    Map<DatabaseUser, DataSourceContext> byUser = new HashMap<>();
    runtime.dataSources().stream()
        .filter(source -> isShown.test(source.report().context().user()))
        .forEach(source -> byUser.put(source.databaseUser(), source));
    List<DataSourceContext> sources = List.copyOf(byUser.values());
    Rules rules = runtime.rules();
    RulesSnippets text = RulesSnippets.of(rules, runtime.source());

    List<Finding> findings = new ArrayList<>(RuleAdvisor.advise(runtime, text, digests));
    findings.addAll(SettingAdvisor.onCallers(runtime, allDigests));
    findings.addAll(SettingAdvisor.onStatistics(rules, text, sources));
    findings.addAll(QueryAdvisor.advise(sources, digests, deadline));
    return findings.stream()
        .sorted(Comparator.comparingDouble(Finding::valueMs).reversed())
        .limit(MAX_ADVICE)
        .map(Finding::advice)
        .toList();
  }
}
