package dev.jdbcgovernor.internal.monitor;

import static java.util.stream.Collectors.toMap;

import dev.jdbcgovernor.LoadSnapshot;
import dev.jdbcgovernor.LoadSnapshot.Load;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The last hour of load. The latest five minutes have an interval for each sample, and older
 * samples are merged into intervals of ten seconds. It is thread-safe.
 */
final class Timeline {
  private static final int RECENT_SAMPLES = 300;
  private static final long OLDER_INTERVAL_MS = 10_000;
  private static final int OLDER_INTERVALS = 330;
  private static final int MAX_LOADS = 50;

  private static final Comparator<Load> TROUBLE_FIRST =
      Comparator.comparingLong(Load::refusals)
          .thenComparingLong(load -> load.waiting() + load.waits())
          .thenComparing(Loads::isPool)
          .thenComparingDouble(Load::executionMs)
          .reversed();

  private final Deque<LoadSnapshot> recent = new ArrayDeque<>();
  private final Deque<LoadSnapshot> older = new ArrayDeque<>();
  private Map<String, Load> lastTotals = Map.of();
  private long lastEpochMs;

  Timeline(long startEpochMs) {
    lastEpochMs = startEpochMs;
  }

  /**
   * Adds the interval since the last sample, and returns it.
   *
   * @param totals each with its counts since it was made
   */
  synchronized LoadSnapshot add(long epochMs, List<Load> totals) {
    Map<String, Load> before = lastTotals;
    lastTotals = totals.stream().collect(toMap(Loads::keyOf, load -> load, Loads::together));
    Stream<Load> loads =
        lastTotals.entrySet().stream()
            .map(
                now -> {
                  Load known = before.get(now.getKey());
                  return known == null ? now.getValue() : Loads.between(known, now.getValue());
                });
    // Readers ask for what follows their latest interval, so time must not go back with the clock.
    long durationMs = Math.max(1, epochMs - lastEpochMs);
    lastEpochMs += durationMs;
    LoadSnapshot latest = snapshot(lastEpochMs, durationMs, loads);
    recent.addLast(latest);
    if (recent.size() > RECENT_SAMPLES) {
      addToOlder(recent.removeFirst());
    }
    return latest;
  }

  synchronized List<LoadSnapshot> snapshots() {
    return Stream.concat(older.stream(), recent.stream()).toList();
  }

  private void addToOlder(LoadSnapshot sample) {
    if (older.isEmpty() || older.getLast().durationMs() >= OLDER_INTERVAL_MS) {
      older.addLast(sample);
    } else {
      LoadSnapshot earlier = older.removeLast();
      Map<String, Load> merged =
          Stream.concat(earlier.loads().stream(), sample.loads().stream())
              .collect(toMap(Loads::keyOf, load -> load, Loads::inSequence));
      long durationMs = earlier.durationMs() + sample.durationMs();
      older.addLast(snapshot(sample.epochMs(), durationMs, merged.values().stream()));
    }
    if (older.size() > OLDER_INTERVALS) {
      older.removeFirst();
    }
  }

  private static LoadSnapshot snapshot(long epochMs, long durationMs, Stream<Load> loads) {
    return new LoadSnapshot(
        epochMs,
        durationMs,
        loads.filter(load -> !Loads.isIdle(load)).sorted(TROUBLE_FIRST).limit(MAX_LOADS).toList());
  }
}
