package dev.jdbcgovernor.internal.advice;

import static dev.jdbcgovernor.internal.advice.Figures.count;
import static dev.jdbcgovernor.internal.advice.Figures.time;
import static java.util.stream.Collectors.groupingBy;

import dev.jdbcgovernor.DigestSnapshot;
import dev.jdbcgovernor.internal.admission.CallerStatus;
import dev.jdbcgovernor.internal.admission.PoolGate;
import dev.jdbcgovernor.internal.advice.QueuePolicy.Limits;
import dev.jdbcgovernor.internal.advice.QueuePolicy.Load;
import dev.jdbcgovernor.internal.advice.RulesSnippets.Setting;
import dev.jdbcgovernor.internal.plan.Plan;
import dev.jdbcgovernor.internal.plan.ThreadTags;
import dev.jdbcgovernor.internal.runtime.DataSourceContext;
import dev.jdbcgovernor.internal.runtime.ExecutionRecord;
import dev.jdbcgovernor.internal.runtime.GovernorRuntime;
import dev.jdbcgovernor.internal.vendor.SessionContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Proposes a queue for each route or job that ties up its pool. Slow statements that no such queue
 * would hold get a queue by their digest.
 */
final class RuleAdvisor {
  private static final int MAX_NAME_LENGTH = 40;

  private final GovernorRuntime runtime;
  private final RulesSnippets text;
  private final List<Finding> findings = new ArrayList<>();
  private final Set<String> advisedCallers = new HashSet<>();
  private final Map<String, Set<String>> takenNames = new HashMap<>();

  private RuleAdvisor(GovernorRuntime runtime, RulesSnippets text) {
    this.runtime = runtime;
    this.text = text;
  }

  static List<Finding> advise(
      GovernorRuntime runtime, RulesSnippets text, List<DigestSnapshot> digests) {
    RuleAdvisor advisor = new RuleAdvisor(runtime, text);
    runtime.poolGates().forEach(advisor::adviseOnCallers);
    advisor.adviseOnDigests(digests);
    return advisor.findings;
  }

  private void adviseOnCallers(PoolGate gate) {
    List<CallerStatus> callers = gate.callers();
    long allQuick = callers.stream().mapToLong(CallerStatus::quickBorrows).sum();
    for (CallerStatus caller : callers) {
      String name = caller.name();
      String key = name == null ? null : ThreadTags.keyOfCaller(name);
      if (name == null || key == null || !RulesSnippets.canQuote(name)) {
        continue;
      }
      Load load =
          new Load(
              caller.borrows(),
              caller.quickBorrows(),
              caller.p50() / 1e6,
              caller.p99() / 1e6,
              caller.peakHeld(),
              caller.peakDemand(),
              gate.limits().size(),
              allQuick - caller.quickBorrows());
      Optional<Limits> limits = QueuePolicy.limitsFor(load);
      if (limits.isEmpty()
          || !advisedCallers.add(name)
          || hasClassifier(gate.warehouse(), Map.of(key, name))) {
        continue;
      }
      int waited = load.peakDemand() - load.peak();
      String evidence =
          "It held up to %s of the %s connections of pool %s at once%s. %s"
              .formatted(
                  load.peak(),
                  load.poolSize(),
                  gate.name(),
                  waited > 0 ? ", and up to " + load.peakDemand() + " threads wanted one" : "",
                  timesOf("borrows", load, caller.totalHeld() / 1e6));
      // In double quotes, a star is no wildcard, and letter case counts.
      String tag = key + "=\"" + name.replace("\"", "\"\"") + '"';
      String action = queue(gate.warehouse(), name, limits.get(), true, Map.entry("tag", tag));
      findings.add(
          new Finding(caller.totalHeld() / 1e6, "rule", key + " " + name, evidence, action));
    }
  }

  private boolean hasClassifier(String warehouse, Map<String, String> tags) {
    for (DataSourceContext source : dataSourcesOf(warehouse)) {
      SessionContext session = source.planner(source.report().context()).context();
      var classifiers = source.warehouse().ruleset().classifiers();
      if (classifiers
              .classifyConnection(
                  session.user(), session.catalog(), session.applicationName(), tags)
              .classifier()
          != null) {
        return true;
      }
    }
    return false;
  }

  private void adviseOnDigests(List<DigestSnapshot> digests) {
    Map<String, List<ExecutionRecord>> logged =
        runtime.history().logAfter(0).entries().stream()
            .filter(entry -> entry.plan().queue() != null)
            .filter(entry -> !advisedCallers.contains(entry.caller()))
            .collect(groupingBy(entry -> entry.plan().facts().digest()));
    long quickOfOthers =
        digests.stream()
            .filter(digest -> digest.p50Ms() <= QueuePolicy.QUICK_MS)
            .mapToLong(DigestSnapshot::calls)
            .sum();
    for (DigestSnapshot digest : digests) {
      List<ExecutionRecord> entries = logged.remove(digest.digest());
      if (entries != null && entries.size() >= QueuePolicy.MIN_RUNS) {
        adviseOn(digest, entries, quickOfOthers);
      }
    }
  }

  private void adviseOn(DigestSnapshot digest, List<ExecutionRecord> entries, long quickOfOthers) {
    Plan plan = entries.get(entries.size() - 1).plan();
    int peak = peakOf(entries);
    int poolSize = Math.max(peak, poolSizeOf(plan.warehouse()));
    Load load =
        new Load(
            digest.calls(), 0, digest.p50Ms(), digest.p99Ms(), peak, peak, poolSize, quickOfOthers);
    Optional<Limits> limits = QueuePolicy.limitsFor(load);
    long quick = TimeUnit.MILLISECONDS.toNanos(QueuePolicy.QUICK_MS);
    // A statement that has never been quick cannot be one that a quick caller sends.
    if (limits.isEmpty() || runtime.history().successesWithin(digest.digest(), quick) > 0) {
      return;
    }
    Plan latest = plan.latest();
    if (latest.classifier() != null || latest.isDemoted()) {
      return;
    }
    String evidence =
        "It ran on up to %s of %s connections at once. %s %s"
            .formatted(
                peak,
                poolSize,
                timesOf("executions", load, digest.totalTimeMs()),
                Figures.statement(digest));
    String action =
        queue(
            plan.warehouse(),
            digest.digest().substring(0, 8),
            limits.get(),
            false,
            Map.entry("digest", digest.digest()));
    findings.add(
        new Finding(digest.totalTimeMs(), "rule", "digest " + digest.digest(), evidence, action));
  }

  /** The most of these executions that were in the database at once. */
  private static int peakOf(List<ExecutionRecord> entries) {
    long[] starts = entries.stream().mapToLong(e -> at(e, e.waited())).sorted().toArray();
    long[] ends = entries.stream().mapToLong(e -> at(e, e.duration())).sorted().toArray();
    int peak = 0;
    int ended = 0;
    for (int started = 1; started <= starts.length; started++) {
      // The log's times are rounded, so one thread's executions may seem to overlap a little.
      while (ended < started && ends[ended] <= starts[started - 1] + 2) {
        ended++;
      }
      peak = Math.max(peak, started - ended);
    }
    return peak;
  }

  private static long at(ExecutionRecord entry, long nanosAfterStart) {
    return entry.startEpochMs() + TimeUnit.NANOSECONDS.toMillis(nanosAfterStart);
  }

  /** With the URL prefix, each of the pool's connections is a data source. */
  private int poolSizeOf(String warehouse) {
    return runtime.poolGates().stream()
        .filter(gate -> gate.warehouse().equals(warehouse))
        .mapToInt(gate -> gate.limits().size())
        .max()
        .orElseGet(() -> dataSourcesOf(warehouse).size());
  }

  private List<DataSourceContext> dataSourcesOf(String warehouse) {
    return runtime.dataSources().stream()
        .filter(source -> source.warehouse().name().equals(warehouse))
        .toList();
  }

  private static String timesOf(String runs, Load load, double totalMs) {
    return "Its %s %s took %s in all, with a median of %s and a 99th percentile of %s."
        .formatted(count(load.runs()), runs, time(totalMs), time(load.p50Ms()), time(load.p99Ms()));
  }

  private String queue(
      String warehouse,
      String about,
      Limits limits,
      boolean perConnection,
      Map.Entry<String, String> condition) {
    String name = freeName(warehouse, about);
    List<Setting> settings = new ArrayList<>(List.of(Setting.of("mode", "observe")));
    if (perConnection) {
      settings.add(Setting.of("slot_per", "connection"));
    }
    // The numbers are those of this JVM, and would be too small for a whole fleet.
    if (runtime.members().isFleet()) {
      settings.add(Setting.of("scope", "local"));
    }
    settings.add(Setting.of("max_concurrency", limits.maxConcurrency()));
    settings.add(Setting.of("max_queue_size", limits.maxQueueSize()));
    settings.add(Setting.of("queue_timeout_ms", limits.queueTimeoutMs()));
    // With the lowest priority, it takes no statement out of a queue that the user has made.
    settings.add(new Setting(List.of("classifiers", name, "priority"), "1"));
    settings.add(
        new Setting(List.of("classifiers", name, condition.getKey()), condition.getValue()));
    return text.queue(warehouse, name, settings);
  }

  private String freeName(String warehouse, String about) {
    String words = ("slow_" + about).toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "_");
    String base =
        words.substring(0, Math.min(words.length(), MAX_NAME_LENGTH)).replaceFirst("_$", "");
    Set<String> taken = takenNames.computeIfAbsent(warehouse, text::namesIn);
    String name = base;
    for (int copy = 2; !taken.add(name); copy++) {
      name = base + "_" + copy;
    }
    return name;
  }
}
