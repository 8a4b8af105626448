package dev.jdbcgovernor.internal.monitor;

import dev.jdbcgovernor.ConnectionSnapshot;
import dev.jdbcgovernor.IncidentSnapshot;
import dev.jdbcgovernor.LoadSnapshot;
import dev.jdbcgovernor.LoadSnapshot.Load;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Decides when an incident begins and ends, and logs it at its end. Trouble that comes back within
 * the quiet time belongs to the same incident, so the log gets at most two entries a minute. It is
 * thread-safe.
 */
final class Incidents {
  static final long LONG_WAIT_MS = 250;

  private static final long QUIET_MS = 30_000;

  /** A blip is forgotten sooner, so that it does not become the start of a later incident. */
  private static final long BLIP_QUIET_MS = 10_000;

  private static final int MAX_INCIDENTS = 100;

  private final Consumer<String> log;
  private final Deque<IncidentSnapshot> ended = new ArrayDeque<>();
  private @Nullable Incident current;

  Incidents(Consumer<String> log) {
    this.log = log;
  }

  /**
   * A wait in a queue is what its rule asks for, and so is a refusal by a queue that lets nobody
   * run or wait.
   */
  static boolean isTrouble(Load load) {
    if (Loads.isPool(load)) {
      return load.refusals() > 0
          || (load.waits() > 0 && load.waitMs() / load.waits() >= LONG_WAIT_MS);
    }
    return load.refusals() > 0 && (load.limit() != 0 || load.waiting() + load.waits() > 0);
  }

  /**
   * @param connections the borrows at present; it may be empty while no pool is in trouble
   * @param callersOfQueue is asked only for a queue in trouble
   */
  synchronized void observe(
      LoadSnapshot sample,
      List<ConnectionSnapshot> connections,
      Function<Load, List<String>> callersOfQueue) {
    if (current != null
        && sample.epochMs() - current.endEpochMs()
            > (current.isBlip() ? BLIP_QUIET_MS : QUIET_MS)) {
      end();
    }
    for (Load load : sample.loads()) {
      List<ConnectionSnapshot> borrows =
          connections.stream()
              .filter(borrow -> Loads.isPool(load) && borrow.pool().equals(load.name()))
              .toList();
      if (isTrouble(load) || borrows.stream().anyMatch(Incidents::hasWaitedLong)) {
        if (current == null) {
          current = new Incident(sample.epochMs() - sample.durationMs());
        }
        current.addTrouble(
            sample.epochMs(),
            load,
            borrows,
            Loads.isPool(load) ? List.of() : callersOfQueue.apply(load));
      }
    }
    if (current != null) {
      current.count(sample);
    }
  }

  synchronized void end() {
    Incident over = current;
    current = null;
    if (over != null && !over.isBlip()) {
      IncidentSnapshot incident = over.snapshot(false);
      ended.addLast(incident);
      if (ended.size() > MAX_INCIDENTS) {
        ended.removeFirst();
      }
      log.accept(
          "Incident from %s to %s. %s"
              .formatted(
                  toSecond(incident.startEpochMs()),
                  toSecond(incident.endEpochMs()),
                  incident.summary()));
    }
  }

  synchronized List<IncidentSnapshot> snapshots() {
    List<IncidentSnapshot> all = new ArrayList<>(ended);
    if (current != null && !current.isBlip()) {
      all.add(current.snapshot(true));
    }
    return List.copyOf(all);
  }

  private static boolean hasWaitedLong(ConnectionSnapshot borrow) {
    return Incident.isWaiting(borrow) && borrow.waitedMs() >= LONG_WAIT_MS;
  }

  private static Instant toSecond(long epochMs) {
    return Instant.ofEpochMilli(epochMs).truncatedTo(ChronoUnit.SECONDS);
  }
}
