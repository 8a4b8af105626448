package dev.jdbcgovernor.internal.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.ConnectionSnapshot;
import dev.jdbcgovernor.IncidentSnapshot;
import dev.jdbcgovernor.LoadSnapshot;
import dev.jdbcgovernor.LoadSnapshot.Load;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class IncidentsTest {
  private final List<String> log = new ArrayList<>();
  private final Incidents incidents = new Incidents(log::add);
  private List<ConnectionSnapshot> borrows = List.of();
  private long now;

  @Test
  void oneEntrySaysWhenWhereWhoAndHowMany() {
    pass(48);
    pass(1, pool(1, 1, 400, 0));
    pass(11);
    borrows = new ArrayList<>(Collections.nCopies(8, holder("/delivery")));
    borrows.addAll(List.of(waiter("/delivery", 900), waiter("/delivery", 5), waiter("/buy", 5)));
    pass(10, pool(3, 2, 2000, 0));
    borrows.add(0, holder("/quick"));
    pass(1, pool(32, 2, 2000, 4), queue(1, 5, 1));
    borrows = List.of();

    pass(30, pool(0, 100, 100, 0));
    assertThat(log).isEmpty();
    assertThat(incidents.snapshots()).singleElement().matches(IncidentSnapshot::ongoing);

    pass(1);
    String summary =
        "Trouble at pool main, queue reports."
            + " Connections were held by \"/delivery\" (up to 8, idle in transaction, digest d1)."
            + " Callers that waited or were refused: \"/delivery\", \"/buy\", \"/reports\"."
            + " Waits: 22. Most waiting at once: 37. Refused or timed out: 5.";
    assertThat(log)
        .containsExactly("Incident from 1970-01-01T00:01:00Z to 1970-01-01T00:01:11Z. " + summary);
    assertThat(incidents.snapshots())
        .containsExactly(
            new IncidentSnapshot(
                60_000, 71_000, false, List.of("/delivery", "/buy", "/reports"), 22, 5, summary));
  }

  @Test
  void blipsShortWaitsAndQueuesThatDoAsTheyAreToldAreNoIncidents() {
    pass(4, pool(9, 9, 9000, 1), queue(1, 0, 1));
    assertThat(incidents.snapshots()).isEmpty();
    pass(31);
    borrows = List.of(holder("/batch"), waiter("/batch", 20));
    pass(60, pool(1, 500, 10_000, 0));
    pass(60, queue(1, 20, 0));
    pass(60, queue(0, 0, 50));
    incidents.end();

    assertThat(log).isEmpty();
    assertThat(incidents.snapshots()).isEmpty();
  }

  @Test
  void aBurstOfRefusalsIsAnIncidentAndSoIsAPausedQueueThatTimesOut() {
    pass(1, queue(1, 0, 20));
    pass(31);
    pass(5, queue(0, 3, 1));
    incidents.end();

    assertThat(incidents.snapshots())
        .extracting(IncidentSnapshot::refusals)
        .containsExactly(20L, 5L);
  }

  @Test
  void troubleThatKeepsComingBackIsOneIncident() {
    for (int i = 0; i < 200; i++) {
      pass(1, queue(1, 0, 1000));
      pass(29);
    }
    pass(2);

    assertThat(log).singleElement().asString().endsWith("Refused or timed out: 200000.");
  }

  @Test
  void theEntryAndTheListAreBounded() {
    for (int i = 0; i < 110; i++) {
      borrows = IntStream.range(0, 1100).mapToObj(n -> holder("/route" + n)).toList();
      pass(1, pool(0, 0, 0, 20));
      pass(31);
    }

    assertThat(incidents.snapshots()).hasSize(100);
    assertThat(log.get(0)).contains("and 997 more").hasSizeLessThan(500);
  }

  private void pass(int seconds, Load... loads) {
    for (int i = 0; i < seconds; i++) {
      now += 1000;
      incidents.observe(
          new LoadSnapshot(now, 1000, List.of(loads)), borrows, queue -> List.of("/reports"));
    }
  }

  private static Load pool(int waiting, long waits, double waitMs, long refusals) {
    return new Load("", "main", 10, 10, waiting, waits, waitMs, refusals, 0, 0);
  }

  private static Load queue(int limit, int waiting, long refusals) {
    return new Load("w", "reports", limit, limit, waiting, 0, 0, refusals, 0, 0);
  }

  private static ConnectionSnapshot holder(String caller) {
    return new ConnectionSnapshot(
        1, "main", caller, "t", "idle in transaction", 900, 0, "u", "d1", "SELECT ?");
  }

  private static ConnectionSnapshot waiter(String caller, long waitedMs) {
    return new ConnectionSnapshot(1, "main", caller, "t", "waiting", 0, waitedMs, null, null, null);
  }
}
