package dev.jdbcgovernor.internal.statistics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.internal.sql.ColumnUse;
import dev.jdbcgovernor.internal.sql.QualifiedName;
import dev.jdbcgovernor.internal.statistics.DueAnalyze.Reason;
import dev.jdbcgovernor.internal.statistics.TableState.Trigger;
import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.rules.StatisticsRules;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TableStateTest {
  private static final StatisticsRules RULES = Rules.empty().statistics();

  private long now;
  private final TableState table =
      new TableState(new QualifiedName("db", "public", "t"), () -> now);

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
    table.changed(rows, 0, rows >= RULES.analyzeBulkRows(), now);
  }

  private void use(String column) {
    table.used(column, Set.of(ColumnUse.FILTER));
  }

  private DueAnalyze due() {
    return table.due(RULES, Trigger.QUERY);
  }

  private void observe(long modified, long analyses, long secondsAgo) {
    table.observe(
        new TableCounters(1, modified, true, analyses, TimeUnit.SECONDS.toNanos(secondsAgo)), now);
  }

  @Test
  void isDuePastFiftyAndATenthOfItsRowsButNotWorthWaitingFor() {
    table.describe(shape(9, 1000, true));
    change(150);
    assertThat(due()).isNull();
    change(1);

    assertThat(due())
        .isEqualTo(new DueAnalyze(Reason.CHANGES, List.of(), false, 151, 150, 1000, false, now));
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
  void aTableFoundEmptyIsDueAgainAtItsNextWriteWithoutHoldingQueriesUp() {
    table.describe(shape(3, 0, false));
    use("c1");
    table.analyzed(due(), shape(3, 0, false), null);
    assertThat(due()).isNull();

    change(1);
    assertThat(due().worthWaiting()).isFalse();
    change(100);
    assertThat(due().worthWaiting()).isTrue();
  }

  @Test
  void aWorkQueueHoldsNoQueryUpUntilItIsLoaded() {
    table.describe(shape(3, 0, false));
    use("c1");
    change(100);
    table.analyzed(due(), shape(3, 0, false), null);

    change(100);
    assertThat(due().worthWaiting()).isFalse();
    change(2000);
    assertThat(due().worthWaiting()).isTrue();
  }

  @Test
  void aJoinWaitsForATableThatWeRecordedAsEmptyAndThatHasFilledAgain() {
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
    table.analyzed(first, shape(3, 6000, true), new TableCounters(1, 0, true, 2, 0));
    table.runEnded();

    assertThat(due().reason()).isEqualTo(Reason.BULK_CHANGE);
    assertThat(due().changes()).isEqualTo(7000);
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
    table.analyzed(due(), shape(3, 6000, true), new TableCounters(1, 0, true, 2, 0));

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
    table.observe(new TableCounters(2, 0, true, 0, -1), now);
    assertThat(table.predicateColumns()).isEmpty();
  }
}
