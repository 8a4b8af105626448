package dev.jdbcgovernor.internal.statistics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.internal.sql.QualifiedName;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PacingTest {
  private static final long MILLISECOND = 1_000_000;
  private long now;

  @ParameterizedTest
  @ValueSource(longs = {5, 300, 900})
  void runsTakeATenthOfWallTimeBeyondOneSecond(long runMs) {
    TimeBudget budget = new TimeBudget(() -> now);
    long spent = 0;
    while (now < 600_000 * MILLISECOND) {
      long step = MILLISECOND;
      if (budget.allows(runMs * MILLISECOND, false)) {
        step = runMs * MILLISECOND;
        spent += step;
        now += step;
        budget.spend(step);
      } else {
        now += step;
      }
      assertThat(spent).isLessThanOrEqualTo(TimeBudget.BURST + now / 10);
    }

    assertThat(spent).isGreaterThan(now / 11);
  }

  @Test
  void failuresBackOffAndAreLoggedOnlyOnce() {
    AnalyzeAttempts attempts = new AnalyzeAttempts(() -> now);
    List<Long> triedAt = new ArrayList<>();
    int reported = 0;
    for (; now < 10_000 * MILLISECOND; now += 100 * MILLISECOND) {
      if (attempts.areAllowed()) {
        triedAt.add(now / (1000 * MILLISECOND));
        reported += attempts.record(run(Outcome.NOT_PERMITTED)) ? 1 : 0;
      }
    }

    assertThat(triedAt).containsExactly(0L, 1L, 3L, 7L);
    assertThat(reported).isOne();
    assertThat(attempts.record(run(Outcome.DONE))).isTrue();
    assertThat(attempts.areAllowed()).isTrue();
  }

  private static AnalyzeRun run(Outcome outcome) {
    DueAnalyze due = new DueAnalyze(DueAnalyze.Reason.CHANGES, List.of(), false, 0, 0, 0, 0);
    return new AnalyzeRun(
        new QualifiedName("", "", "t"),
        "u",
        due,
        0,
        false,
        Instant.EPOCH,
        Duration.ZERO,
        outcome,
        "");
  }
}
