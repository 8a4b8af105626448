package dev.jdbcgovernor.internal.monitor;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.jdbcgovernor.ConnectionSnapshot;
import dev.jdbcgovernor.IncidentSnapshot;
import dev.jdbcgovernor.LoadSnapshot;
import dev.jdbcgovernor.LoadSnapshot.Load;
import dev.jdbcgovernor.internal.plan.Callers;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/** What has been seen of one incident so far, and its summary. Its {@link Incidents} owns it. */
final class Incident {
  // With fewer samples in trouble, and fewer refusals, it is a blip.
  private static final int MIN_SAMPLES = 5;
  private static final int MIN_REFUSALS = 20;

  private static final int MAX_NAMES = 1000;
  private static final int NAMES_IN_SUMMARY = 3;

  /**
   * A caller that has held connections.
   *
   * @param seen its connections, added up over the samples
   * @param oldest its oldest connection when it held the most
   */
  private record Holder(long seen, int most, ConnectionSnapshot oldest) {
    Holder plus(Holder later) {
      Holder peak = later.most > most ? later : this;
      return new Holder(seen + later.seen, peak.most, peak.oldest);
    }

    String describe() {
      return "\"%s\" (up to %s, %s%s)"
          .formatted(
              oldest.caller(),
              most,
              oldest.state(),
              oldest.digest() == null ? "" : ", digest " + oldest.digest());
    }
  }

  private final long startEpochMs;
  private final Map<String, String> places = new LinkedHashMap<>();
  private final Map<String, Holder> holders = new HashMap<>();
  private final Map<String, Long> waiters = new HashMap<>();
  private long endEpochMs;
  private int samples;
  private int mostWaiting;
  private long waits;
  private long refusals;

  /** The waits since the last trouble. They belong to the incident only if it goes on. */
  private long laterWaits;

  Incident(long startEpochMs) {
    this.startEpochMs = startEpochMs;
  }

  static boolean isWaiting(ConnectionSnapshot borrow) {
    return borrow.state().equals("waiting");
  }

  long endEpochMs() {
    return endEpochMs;
  }

  boolean isBlip() {
    return samples < MIN_SAMPLES && refusals < MIN_REFUSALS;
  }

  /**
   * @param borrows those of a pool, with the oldest holder first
   * @param callers those of a queue
   */
  void addTrouble(long epochMs, Load load, List<ConnectionSnapshot> borrows, List<String> callers) {
    samples += epochMs == endEpochMs ? 0 : 1;
    endEpochMs = epochMs;
    refusals += load.refusals();
    String place = (Loads.isPool(load) ? "pool " : "queue ") + load.name();
    merge(places, Loads.keyOf(load), place, (known, same) -> known);
    borrows.stream()
        .filter(borrow -> !isWaiting(borrow))
        .collect(groupingBy(ConnectionSnapshot::caller))
        .forEach(
            (caller, held) ->
                merge(
                    holders,
                    caller,
                    new Holder(held.size(), held.size(), held.get(0)),
                    Holder::plus));
    Stream.concat(
            borrows.stream().filter(Incident::isWaiting).map(ConnectionSnapshot::caller),
            callers.stream())
        .filter(caller -> !caller.equals(Callers.NOT_SAMPLED))
        .forEach(caller -> merge(waiters, caller, 1L, Long::sum));
  }

  /** Call it for every sample, after its trouble has been added. */
  void count(LoadSnapshot sample) {
    List<Load> involved =
        sample.loads().stream().filter(load -> places.containsKey(Loads.keyOf(load))).toList();
    laterWaits += involved.stream().mapToLong(Load::waits).sum();
    if (sample.epochMs() == endEpochMs) {
      waits += laterWaits;
      laterWaits = 0;
      mostWaiting = Math.max(mostWaiting, involved.stream().mapToInt(Load::waiting).sum());
    }
  }

  IncidentSnapshot snapshot(boolean ongoing) {
    // A quick caller that happened to hold a connection at some sample is not to blame.
    long most = holders.values().stream().mapToLong(Holder::seen).max().orElse(0);
    List<Holder> held =
        holders.values().stream()
            .filter(holder -> holder.seen * 10 > most)
            .sorted(Comparator.comparingLong(Holder::seen).reversed())
            .toList();
    List<String> waited =
        waiters.entrySet().stream()
            .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
            .map(Map.Entry::getKey)
            .toList();
    String summary =
        sentence("Trouble at ", places.values())
            + sentence("Connections were held by ", held.stream().map(Holder::describe).toList())
            + sentence(
                "Callers that waited or were refused: ",
                waited.stream().map(name -> '"' + name + '"').toList())
            // A gate that is off does not count its waits.
            + (waits > 0 ? "Waits: " + waits + ". " : "")
            + "Most waiting at once: %s. Refused or timed out: %s."
                .formatted(mostWaiting, refusals);
    List<String> callers =
        Stream.concat(
                held.stream().limit(NAMES_IN_SUMMARY).map(holder -> holder.oldest.caller()),
                waited.stream().limit(NAMES_IN_SUMMARY))
            .distinct()
            .toList();
    return new IncidentSnapshot(
        startEpochMs, endEpochMs, ongoing, callers, waits, refusals, summary);
  }

  private static String sentence(String opening, Collection<String> names) {
    int more = names.size() - NAMES_IN_SUMMARY;
    return names.isEmpty()
        ? ""
        : names.stream()
            .limit(NAMES_IN_SUMMARY)
            .collect(joining(", ", opening, more > 0 ? " and " + more + " more. " : ". "));
  }

  private static <T> void merge(Map<String, T> map, String name, T value, BinaryOperator<T> sum) {
    if (map.size() < MAX_NAMES || map.containsKey(name)) {
      map.merge(name, value, sum);
    }
  }
}
