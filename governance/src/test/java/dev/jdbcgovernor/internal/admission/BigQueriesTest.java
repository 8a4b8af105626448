package dev.jdbcgovernor.internal.admission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.internal.admission.BigQueries.Change;
import java.util.List;
import org.junit.jupiter.api.Test;

class BigQueriesTest {
  private static final long MILLISECOND = 1_000_000;
  private long now;
  private int values;
  private final BigQueries policy = new BigQueries(100, 60_000, () -> now);

  /** Runs them side by side. */
  private Change run(int millis, String... digests) {
    now += millis * MILLISECOND;
    Change last = Change.NONE;
    for (String digest : digests) {
      last = policy.record(digest, values, millis * MILLISECOND, false, now);
    }
    return last;
  }

  private void repeat(int times, int millis, String... digests) {
    for (int i = 0; i < times; i++) {
      run(millis, digests);
    }
  }

  @Test
  void threeLongRunsInARowMakeAStatementBig() {
    run(100, "report");
    run(99, "report");
    repeat(2, 100, "report");
    assertThat(policy.isBig("report")).isFalse();

    assertThat(run(100, "report")).isEqualTo(Change.BECAME_BIG);
    assertThat(policy.isBig("report")).isTrue();
  }

  @Test
  void aFloodIsKnownByItsFirstWave() {
    repeat(5, 1, "lookup");
    assertThat(run(5000, "report", "report", "report")).isEqualTo(Change.BECAME_BIG);
  }

  @Test
  void aRareLongRunDoesNot() {
    for (int i = 0; i < 20; i++) {
      run(500, "lookup");
      repeat(4, 1, "lookup", "other");
    }
    assertThat(policy.isBig("lookup")).isFalse();
  }

  @Test
  void itReturnsWhenQuickOrWhenItsTimeIsUp() {
    repeat(3, 200, "fixed", "rare", "steady");
    repeat(5, 70, "fixed");
    assertThat(policy.isBig("fixed")).isTrue();
    assertThat(run(10, "fixed")).isEqualTo(Change.RETURNED);
    assertThat(policy.isBig("fixed")).isFalse();

    repeat(58, 1000, "steady");
    assertThat(policy.isBig("rare")).isTrue();
    repeat(2, 1000, "steady");

    assertThat(policy.isBig("rare")).isFalse();
    assertThat(policy.isBig("steady")).isTrue();
  }

  @Test
  void aGeneralSlowdownDemotesNothingThatWasQuick() {
    repeat(5, 1, "a", "b", "c", "only at start-up");

    repeat(20, 400, "a", "b", "c");

    assertThat(List.of("a", "b", "c")).noneMatch(policy::isBig);
  }

  @Test
  void oneStallOfManyStatementsCountsOnce() {
    repeat(5, 1, "a", "b");
    run(2000, "a", "a", "a", "a");
    run(1, "b");
    run(2000, "a", "a", "a", "a");
    assertThat(policy.isBig("a")).isFalse();
  }

  @Test
  void aQuickDigestThatTurnsSlowAloneIsDemoted() {
    repeat(5, 1, "a", "b");
    for (int i = 0; i < 3; i++) {
      run(400, "a");
      run(1, "b");
    }
    assertThat(policy.isBig("a")).isTrue();
    assertThat(policy.isBig("b")).isFalse();
  }

  @Test
  void onlyTheValuesThatRunLongAreBig() {
    values = 7;
    repeat(20, 200, "orders");

    assertThat(policy.isBig("orders", 7)).isTrue();
    assertThat(policy.isBig("orders", 8)).isFalse();
    values = 8;
    assertThat(run(1, "orders")).isEqualTo(Change.NONE);
    assertThat(policy.isBig("orders", 7)).isTrue();
  }

  @Test
  void aDigestThatRunsLongWithAnyValuesIsBigUntilOneRunIsQuick() {
    for (values = 1; values <= 3; values++) {
      assertThat(policy.isBig("report", 99)).isFalse();
      run(200, "report");
    }
    assertThat(policy.isBig("report", 99)).isTrue();

    assertThat(run(1, "report")).isEqualTo(Change.RETURNED);

    for (values = 100; values < 200; values++) {
      run(200, "report");
    }
    assertThat(policy.isBig("report")).isFalse();
    assertThat(policy.size()).isEqualTo(1 + 16);
    run(60_000, "other");
    for (values = 1; values <= 3; values++) {
      run(200, "report");
    }
    assertThat(policy.isBig("report", 99)).isTrue();
  }

  @Test
  void aTimeoutCountsAsLongButAnEarlyFailureNotAsQuick() {
    for (int i = 0; i < 3; i++) {
      policy.record("report", 0, 200 * MILLISECOND, true, now);
    }
    for (int i = 0; i < 5; i++) {
      policy.record("report", 0, 1, true, now);
    }
    assertThat(policy.isBig("report")).isTrue();
  }

  @Test
  void aMillionDigestsAreNotKeptAndDoNotFreeABigOne() {
    repeat(3, 200, "report");
    for (int i = 0; i < 1_000_000; i++) {
      policy.record("digest " + i, 0, 1, false, now);
    }
    assertThat(policy.size()).isLessThanOrEqualTo(10_001);
    assertThat(policy.isBig("report")).isTrue();
  }
}
