package dev.jdbcgovernor.internal.admin;

import dev.jdbcgovernor.AnalyzeRunSnapshot;
import dev.jdbcgovernor.PredicateColumnSnapshot;
import dev.jdbcgovernor.internal.analyze.TableStatsRegistries;
import dev.jdbcgovernor.internal.statistics.AnalyzeRun;
import dev.jdbcgovernor.internal.statistics.Outcome;
import dev.jdbcgovernor.internal.statistics.PredicateColumns;
import dev.jdbcgovernor.internal.statistics.TableState;
import dev.jdbcgovernor.internal.util.Words;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** What has been recorded and analyzed, for the Java API. It is read from memory alone. */
final class StatisticsSnapshots {
  private StatisticsSnapshots() {}

  static List<PredicateColumnSnapshot> predicateColumns(TableStatsRegistries tableStatsRegistries) {
    return tableStatsRegistries.all().stream()
        .flatMap(tableStats -> tableStats.tables().stream())
        .sorted(Comparator.comparing(TableState::name))
        .flatMap(table -> table.predicateColumns().stream().map(use -> snapshot(table, use)))
        .toList();
  }

  static List<AnalyzeRunSnapshot> runs(TableStatsRegistries tableStatsRegistries) {
    return tableStatsRegistries.all().stream()
        .flatMap(tableStats -> tableStats.log().stream())
        .sorted(Comparator.comparing(AnalyzeRun::start))
        .map(StatisticsSnapshots::snapshot)
        .toList();
  }

  static Map<String, Long> runsByOutcome(TableStatsRegistries tableStatsRegistries) {
    Map<String, Long> runs = new LinkedHashMap<>();
    for (Outcome outcome : EnumSet.complementOf(EnumSet.of(Outcome.RUNNING))) {
      runs.put(Words.of(outcome), tableStatsRegistries.runs(outcome));
    }
    return Collections.unmodifiableMap(runs);
  }

  private static PredicateColumnSnapshot snapshot(TableState table, PredicateColumns.Use use) {
    return new PredicateColumnSnapshot(
        table.name().toString(),
        use.column(),
        use.kinds().stream().map(Words::of).sorted().toList(),
        System.currentTimeMillis()
            - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - use.lastUse()));
  }

  private static AnalyzeRunSnapshot snapshot(AnalyzeRun run) {
    return new AnalyzeRunSnapshot(
        run.start().toEpochMilli(),
        run.table().toString(),
        List.copyOf(run.due().columns()),
        Words.of(run.due().reason()),
        run.due().changes(),
        run.due().liveRows(),
        run.awaited(),
        run.duration().toNanos() / 1e6,
        Words.of(run.outcome()),
        run.detail());
  }
}
