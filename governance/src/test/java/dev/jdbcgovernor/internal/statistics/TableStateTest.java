package dev.jdbcgovernor.internal.statistics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.internal.rules.AnalyzeRules;
import dev.jdbcgovernor.internal.rules.Thresholds;
import dev.jdbcgovernor.internal.sql.ColumnUse;
import dev.jdbcgovernor.internal.sql.QualifiedName;
import dev.jdbcgovernor.internal.statistics.DueAnalyze.Reason;
import dev.jdbcgovernor.internal.statistics.TableState.Trigger;
import dev.jdbcgovernor.rules.Rules;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TableStateTest {
  private static final QualifiedName NAME = new QualifiedName("db", "public", "t");
  private static final AnalyzeRules RULES = new AnalyzeRules(Rules.empty());
  private static final Thresholds THRESHOLDS = RULES.thresholdsOf(NAME);

  private long now;
  private final TableState table = new TableState(NAME, () -> now);

  /** Columns c0, c1, ...; c0 is a key. */
  private static TableShape shape(int width, long rows, boolean analyzed) {
    return new TableShape(
        IntStream.range(0, width)
            .mapToObj(i -> new TableShape.Column("c" + i, i + 1, i == 0, analyzed))
            .toList(),
        rows,
        analyzed,
        false);
  }

  private void advance(long seconds) {
    now += TimeUnit.SECONDS.toNanos(seconds);
  }

  private void change(long rows) {
    now++;
    table.changed(THRESHOLDS, new Commit(rows, 0, rows, now));
  }

  private void use(String column) {
    table.used(column, Set.of(ColumnUse.FILTER));
  }

  private DueAnalyze due() {
    return table.due(RULES, Trigger.QUERY);
  }

  private void observe(long modified, long analyses, long secondsAgo) {
    table.observe(counters(1, modified, analyses, TimeUnit.SECONDS.toNanos(secondsAgo)), now);
  }

  private static TableCounters counters(long id, long modified, long analyses, long ago) {
    return new TableCounters(
        id, modified, TableCounters.Kind.SINCE_ANALYZE, analyses, analyses, ago, 0);
  }

  @Test
  void isDuePastFiftyAndATenthOfItsRowsButNotWorthWaitingFor() {
    table.describe(shape(9, 1000, true));
    change(150);
    assertThat(due()).isNull();
    change(1);

    assertThat(due())
        .isEqualTo(new DueAnalyze(Reason.CHANGES, List.of(), false, 151, 150, 1000, now));
    assertThat(table.mayBeWorthWaitingFor()).isFalse();
  }

  @Test
  void aWideTableStaysDueUntilAQueryNamesAColumnAndThenGetsItsKeysToo() {
    table.describe(shape(10, 1_000_000, true));
    change(5000);
    assertThat(due()).isNull();
    use("c4");

    assertThat(table.mayBeWorthWaitingFor()).isTrue();
    assertThat(due().columns()).containsExactly("c0", "c4");
    assertThat(due().reason()).isEqualTo(Reason.BULK_CHANGE);
    assertThat(due().worthWaiting()).isTrue();
  }

  @Test
  void aNewTableGetsItsPredicateColumnsFirstAndTheRestOnce() {
    table.describe(shape(20, 9000, false));
    use("c4");
    assertThat(table.due(RULES, Trigger.BACKGROUND).columns()).isEmpty();
    assertThat(due().columns()).containsExactly("c0", "c4");

    table.analyzed(due(), shape(20, 9000, false), null);
    assertThat(due()).isNull();
    DueAnalyze rest = table.due(RULES, Trigger.BACKGROUND);
    assertThat(rest.columns()).isEmpty();
    table.analyzed(rest, shape(20, 9000, false), null);
    use("c5");
    assertThat(table.due(RULES, Trigger.BACKGROUND)).isNull();
  }

  @Test
  void aTableFoundSmallIsDueAgainWhenItMayHaveEnoughRows() {
    table.describe(shape(3, 0, false));
    use("c1");
    table.foundSmall(THRESHOLDS, due(), 50);

    change(49);
    assertThat(due()).isNull();
    change(1);
    assertThat(table.mayBeWorthWaitingFor()).isTrue();
    assertThat(due().worthWaiting()).isTrue();
  }

  @Test
  void aWorkQueueHoldsNoQueryUpUntilItIsLoaded() {
    table.describe(shape(3, 0, false));
    use("c1");
    change(60);
    table.foundSmall(THRESHOLDS, due(), 50);

    change(60);
    assertThat(due().worthWaiting()).isFalse();
    change(2000);
    assertThat(table.mayBeWorthWaitingFor()).isTrue();
    assertThat(due().worthWaiting()).isTrue();
  }

  @Test
  void largeCommitsAddUpUntilTheyTurnOutToBeSteadyTraffic() {
    TableShape huge = shape(3, 100_000_000, true);
    table.describe(huge);
    List<Integer> dueAtSecond = new ArrayList<>();
    for (int second = 1; second <= 600; second++) {
      advance(1);
      change(250);
      if (due() != null) {
        dueAtSecond.add(second);
        table.analyzed(due(), huge, null);
      }
    }
    assertThat(dueAtSecond).containsExactly(20, 40, 60);

    change(5000);
    assertThat(due().reason()).isEqualTo(Reason.BULK_CHANGE);
  }

  @Test
  void largeCommitsThatAreFarApartDoNotAddUp() {
    table.describe(shape(3, 1_000_000, true));
    change(4000);
    advance(31);
    change(4000);

    assertThat(due()).isNull();
  }

  @Test
  void slowQueriesMakeAChangedTableDueEverMoreRarely() {
    TableShape huge = shape(3, 100_000_000, true);
    table.describe(huge);
    assertThat(table.queryWasSlow(0)).isFalse();
    List<Integer> dueAtMinute = new ArrayList<>();
    for (int minute = 0; minute < 200; minute++) {
      change(1);
      if (table.queryWasSlow(0)) {
        dueAtMinute.add(minute);
        assertThat(due().reason()).isEqualTo(Reason.SLOW_QUERY);
        assertThat(due().worthWaiting()).isFalse();
        table.analyzed(due(), huge, null);
      }
      advance(60);
    }

    assertThat(dueAtMinute).containsExactly(0, 1, 3, 7, 15, 31, 63, 123, 183);
  }

  @Test
  void aSlowQueryCountsForChangesThatTheServerReportsLate() {
    table.describe(shape(3, 1_000_000, true));
    observe(0, 1, 100);
    table.queryWasSlow(0);
    advance(10);
    observe(4000, 1, 110);

    assertThat(due().reason()).isEqualTo(Reason.SLOW_QUERY);
  }

  @Test
  void underSteadyWritesTwelveJvmsAnalyzeAboutAsOftenAsOne() {
    int ofOne = runsInTenMinutes(1);

    assertThat(ofOne).isGreaterThan(30);
    assertThat(runsInTenMinutes(12)).isBetween(ofOne / 2, ofOne * 3 / 2);
  }

  /** Other applications write. Our runs have a column list, which does not reset the counter. */
  private int runsInTenMinutes(int jvms) {
    TableShape shape = shape(3, 1000, true);
    List<TableState> states =
        IntStream.range(0, jvms).mapToObj(i -> new TableState(NAME, () -> now)).toList();
    states.forEach(state -> state.describe(shape));
    int runs = 0;
    long lastRun = now;
    for (int tick = 0; tick < 1200; tick++) {
      now += TimeUnit.MILLISECONDS.toNanos(500);
      long modified = 1000L * tick;
      for (int jvm = 0; jvm < jvms; jvm++) {
        TableState state = states.get(jvm);
        // Each polls every two seconds, and again just before a run.
        if ((tick + jvm) % 4 == 0 || state.due(RULES, Trigger.BACKGROUND) != null) {
          state.observe(counters(1, modified, runs, now - lastRun), now);
        }
        DueAnalyze due = state.due(RULES, Trigger.BACKGROUND);
        if (due != null) {
          lastRun = now;
          state.analyzed(due, shape, counters(1, modified, ++runs, 0));
        }
      }
    }
    return runs;
  }

  @Test
  void theRunsOfOtherClientsCostWhatOursDid() {
    table.describe(shape(3, 0, true));
    observe(0, 1, 100);
    change(6000);
    DueAnalyze ours = due();
    advance(1);
    table.analyzed(ours, shape(3, 6000, true), counters(1, 0, 2, 0));

    advance(5);
    observe(0, 5, 1);

    assertThat(table.takeTimeSpentByOthers()).isEqualTo(TimeUnit.SECONDS.toNanos(3));
    assertThat(table.takeTimeSpentByOthers()).isZero();
  }

  @Test
  void aJoinWaitsForATableThatWasRecordedAsEmptyAndThatHasFilledAgain() {
    table.describe(shape(3, 3000, true));
    use("c1");
    change(3000);
    table.analyzed(due(), shape(3, 0, true), null);

    change(3000);
    assertThat(due().worthWaiting()).isTrue();
  }

  @Test
  void aLoadDuringOurRunIsNotTakenForAnalyzedByAPollThatSeesThatRun() {
    table.describe(shape(3, 0, true));
    observe(0, 1, 100);
    change(6000);
    DueAnalyze first = due();
    table.runBegan();
    change(7000);
    advance(1);
    observe(0, 2, 0);
    table.analyzed(first, shape(3, 6000, true), counters(1, 0, 2, 0));
    table.runEnded(false);

    assertThat(due().reason()).isEqualTo(Reason.BULK_CHANGE);
    assertThat(due().changes()).isEqualTo(7000);
  }

  @Test
  void aRunOfOursThatTheServerCountedButNeverCommittedIsRepeated() {
    table.describe(shape(3, 100_000, true));
    observe(0, 1, 100);
    change(6000);
    table.runBegan();
    advance(6);
    table.runEnded(true);

    observe(0, 2, 5);

    assertThat(due().reason()).isEqualTo(Reason.BULK_CHANGE);
  }

  @Test
  void aTableThatWasNotFoundIsGoneUntilItIsUsedOrChanged() {
    table.notFound(now);
    assertThat(table.isGone()).isTrue();
    use("c1");
    assertThat(table.isGone()).isFalse();

    long askedBeforeItsCommit = now;
    change(10);
    table.notFound(askedBeforeItsCommit);
    assertThat(table.isGone()).isFalse();
  }

  @Test
  void ourOwnRowsCountOnceHoweverLateTheServerReportsThem() {
    table.describe(shape(3, 0, true));
    observe(0, 1, 100);
    change(6000);
    table.analyzed(due(), shape(3, 6000, true), counters(1, 0, 2, 0));

    advance(10);
    observe(6000, 2, 10);
    assertThat(due()).isNull();
    observe(6700, 2, 10);
    assertThat(due().changes()).isEqualTo(700);
  }

  @Test
  void whatSomeoneElseHasAnalyzedSinceIsNotRepeated() {
    table.describe(shape(3, 0, true));
    observe(0, 1, 100);
    change(6000);
    advance(2);
    observe(0, 2, 3);
    assertThat(due().reason()).isEqualTo(Reason.BULK_CHANGE);

    observe(0, 3, 1);
    assertThat(due()).isNull();
  }

  @Test
  void aBackgroundRunWaitsForAPauseButNotForever() {
    table.describe(shape(3, 0, true));
    int seconds = 0;
    for (change(100); table.due(RULES, Trigger.BACKGROUND) == null; change(100)) {
      advance(1);
      seconds++;
    }

    assertThat(seconds).isEqualTo(10);
  }

  @Test
  void columnsAreForgottenAfterAWeekOrWithTheirTable() {
    table.describe(shape(3, 0, true));
    use("c1");
    advance(TimeUnit.DAYS.toSeconds(6));
    use("c2");
    table.used("c2", Set.of(ColumnUse.JOIN));
    advance(TimeUnit.DAYS.toSeconds(1));
    assertThat(table.predicateColumns())
        .singleElement()
        .satisfies(
            use -> assertThat(use.kinds()).containsExactly(ColumnUse.FILTER, ColumnUse.JOIN));

    observe(0, 0, -1);
    table.observe(counters(2, 0, 0, -1), now);
    assertThat(table.predicateColumns()).isEmpty();
  }
}
