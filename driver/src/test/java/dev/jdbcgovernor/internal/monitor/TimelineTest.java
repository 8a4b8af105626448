package dev.jdbcgovernor.internal.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.LoadSnapshot;
import dev.jdbcgovernor.LoadSnapshot.Load;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class TimelineTest {
  private final Timeline timeline = new Timeline(0);

  @Test
  void anIntervalHasWhatWasDoneInItAndLeavesOutWhatWasIdle() {
    timeline.add(1000, List.of(queue("a", 0, 3, 10), queue("b", 0, 0, 5)));

    assertThat(timeline.add(3000, List.of(queue("a", 2, 4, 15), queue("b", 0, 0, 5))))
        .isEqualTo(new LoadSnapshot(3000, 2000, List.of(queue("a", 2, 1, 5))));
    assertThat(timeline.add(4000, List.of(queue("a", 0, 0, 0))).loads())
        .as("a queue that was made anew")
        .isEmpty();
  }

  @Test
  void itKeepsAnHourAndOlderIntervalsKeepTheirPeaksAndCounts() {
    for (int second = 1; second <= 7200; second++) {
      int waiting = second == 5003 ? 40 : 0;
      timeline.add(second * 1000L, List.of(queue("a", waiting, second < 5003 ? 0 : 7, second)));
    }

    List<LoadSnapshot> hour = timeline.snapshots();
    assertThat(hour).hasSize(630);
    assertThat(hour.stream().mapToLong(LoadSnapshot::durationMs).sum()).isEqualTo(3_600_000);
    assertThat(hour.subList(330, 630)).allMatch(interval -> interval.durationMs() == 1000);
    assertThat(hour)
        .filteredOn(interval -> interval.loads().get(0).waiting() > 0)
        .containsExactly(new LoadSnapshot(5_010_000, 10_000, List.of(queue("a", 40, 7, 10))));
  }

  @Test
  void amongTooManyQueuesItKeepsTheOneInTrouble() {
    List<Load> totals = new ArrayList<>();
    for (int i = 0; i < 500; i++) {
      totals.add(queue("busy" + i, 0, 0, 100));
    }
    totals.add(queue("refusing", 0, 1, 0));

    assertThat(timeline.add(1000, totals).loads())
        .hasSize(50)
        .startsWith(queue("refusing", 0, 1, 0));
  }

  @Test
  void poolsOfOneNameCountTogether() {
    Load pool = new Load("", "main", 10, 4, 1, 2, 8, 0, 0, 0);

    assertThat(timeline.add(1000, List.of(pool, pool)).loads())
        .containsExactly(new Load("", "main", 20, 8, 2, 4, 16, 0, 0, 0));
  }

  @Test
  void itsTimeDoesNotGoBackWithTheClock() {
    timeline.add(9000, List.of());

    assertThat(timeline.add(2000, List.of()).epochMs()).isGreaterThan(9000);
    assertThat(timeline.add(10_000, List.of()).epochMs()).isEqualTo(10_000);
  }

  private static Load queue(String name, int waiting, long refusals, long executions) {
    return new Load("w", name, 1, 0, waiting, 0, 0, refusals, executions, executions * 2.0);
  }
}
