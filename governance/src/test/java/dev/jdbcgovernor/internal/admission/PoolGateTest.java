package dev.jdbcgovernor.internal.admission;

import static dev.jdbcgovernor.internal.admission.GateFixture.holding;
import static dev.jdbcgovernor.internal.admission.GateFixture.holds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PoolGateTest {
  private final GateFixture pool = new GateFixture(10);
  private final Map<Borrow, GateWaiter> waiters = new HashMap<>();

  @ParameterizedTest
  @CsvSource({
    "1,,0", "2,,0", "3,,1", "4,,1", "5,,2", "14,,2", "50,,10", "2,1,1", "4,3,1", "10,99,9",
    "10,0,0", "0,,0"
  })
  void theReserveFitsThePool(int size, Integer wanted, int reserve) {
    OptionalInt given = wanted == null ? OptionalInt.empty() : OptionalInt.of(wanted);
    assertThat(GateLimits.of(size, given, 1000, false).reserve()).isEqualTo(reserve);
  }

  @Test
  void aNewFloodLeavesTheReserveToQuickCallers() {
    pool.regularLookups("lookups");

    assertThat(holding(pool.flood("reports", 40))).isEqualTo(8);
    assertThat(holding(pool.flood("lookups", 3))).isEqualTo(2);
  }

  @Test
  void aReserveMayBeMoreThanHalfOfThePool() {
    pool.setLimits(GateLimits.of(10, OptionalInt.of(7), 30_000, false));
    pool.regularLookups("lookups");

    assertThat(holding(pool.flood("reports", 40))).isEqualTo(3);
  }

  @Test
  void aJobThatIsAloneGetsTheWholePoolEvenAfterSetUpCode() {
    pool.history("main", "create", 2, 1);

    assertThat(holding(pool.flood("job", 40))).isEqualTo(10);
  }

  @Test
  void theReserveEndsWhenQuickCallersStayAway() {
    pool.regularLookups("lookups");
    List<Borrow> job = pool.flood("job", 12);

    pool.pass(5001);
    new GateWaiter(job.get(8), false).check();

    assertThat(holding(job)).isEqualTo(10);
  }

  @Test
  void aQuickRouteKeepsItsReserveThroughAnHourWithoutRequests() {
    pool.history("/books", "lookup", 1, 1);
    pool.pass(3_599_000);
    List<Borrow> job = pool.flood("job", 12);
    assertThat(holding(job)).isEqualTo(8);

    pool.pass(2000);
    new GateWaiter(job.get(8), false).check();

    assertThat(holding(job)).isEqualTo(10);
  }

  @ParameterizedTest
  @CsvSource({"10, 8", "4, 3"})
  void aRouteThatFloodsFromTheStartLeavesRoomForTheFirstQuickRequest(int size, int heldByFlood) {
    GateFixture started = new GateFixture(size);

    assertThat(holding(started.flood("/exports", 30))).isEqualTo(heldByFlood);
    assertThat(holds(started.arrive("/books"))).isTrue();
  }

  @Test
  void aRouteThatIsAloneGetsTheWholePoolOnceItHasReturnedAConnection() {
    List<Borrow> flood = pool.flood("/exports", 30);
    pool.pass(100);

    flood.get(0).release();

    assertThat(holding(flood)).isEqualTo(10);
  }

  @Test
  void aProbeThatComesRarelyKeepsItsReserve() {
    for (int i = 0; i < 3; i++) {
      pool.history("probe", "ping", 1, 1);
      pool.pass(15_000);
    }

    assertThat(holding(pool.flood("job", 40))).isEqualTo(8);
  }

  @Test
  void aFreedConnectionGoesToTheCallerThatHoldsTheFewest() {
    List<Borrow> job = pool.flood("job", 40);
    Borrow latecomer = pool.arrive("lookups");

    job.get(0).release();

    assertThat(holds(latecomer)).isTrue();
  }

  @Test
  void aCallerThatTurnsSlowLeavesTheLastConnectionAndThenTheReserve() {
    pool.regularLookups("lookups");
    pool.regularLookups("search");
    List<Borrow> search = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      search.add(pool.arrive("search", "lookup"));
    }
    assertThat(holding(search)).isEqualTo(9);

    pool.pass(200);
    search.get(0).release();

    assertThat(holding(search)).isEqualTo(8);
    assertThat(pool.gate.callers())
        .filteredOn(CallerStatus::heavy)
        .extracting(CallerStatus::name)
        .containsExactly("search");
  }

  @Test
  void aCallerWhoseFirstBorrowsHaveJustGrownOldLeavesTheLastConnection() {
    pool.regularLookups("lookups");
    pool.regularLookups("search");
    pool.flood("search", 2).forEach(borrow -> borrow.startWith("lookup", true));
    pool.pass(30);
    pool.flood("search", 6).forEach(borrow -> borrow.startWith("lookup", true));
    pool.pass(30);

    assertThat(holding(pool.flood("search", 5))).isZero();
    assertThat(holds(pool.arrive("search", "lookup"))).isFalse();
  }

  @Test
  void twoQuickCallersTogetherFillThePool() {
    pool.regularLookups("a");
    pool.regularLookups("b");

    pool.flood("a", 5).forEach(borrow -> borrow.startWith("lookup", true));

    assertThat(holding(pool.flood("b", 9))).isEqualTo(5);
  }

  @Test
  void onePauseDoesNotMakeACallerHeavy() {
    pool.regularLookups("lookups");
    pool.history("lookups", "lookup", 1, 900);
    pool.flood("reports", 40);
    pool.arrive("new");

    assertThat(holds(pool.arrive("lookups"))).isTrue();
  }

  @Test
  void callersThatAreNotKnownToBeQuickTryOneConnectionEachFromHalfOfTheReserve() {
    GateFixture large = new GateFixture(20);
    large.regularLookups("lookups");
    large.flood("reports", 40);

    assertThat(Stream.of("a", "b", "c").map(caller -> holding(large.flood(caller, 3))))
        .containsExactly(1L, 1L, 0L);
  }

  @Test
  void quickWorkThatFillsThePoolLeavesHalfOfItToSlowWork() {
    pool.regularLookups("lookups");
    List<Borrow> lookups = new ArrayList<>();
    for (int i = 0; i < 30; i++) {
      lookups.add(pool.arrive("lookups", "lookup"));
    }
    List<Borrow> reports = pool.flood("reports", 10);

    lookups.subList(0, 12).forEach(Borrow::release);

    assertThat(holding(reports)).isEqualTo(5);
  }

  @Test
  void aThreadThatHoldsAConnectionDoesNotWaitBehindTheReserve() {
    pool.regularLookups("lookups");
    pool.arriveOnThisThread("job");
    pool.flood("job", 20);

    assertThat(holds(pool.arriveOnThisThread("job"))).isTrue();
    assertThat(holds(pool.arriveOnThisThread("job"))).isTrue();
    assertThat(holds(pool.arriveOnThisThread("job"))).isFalse();
  }

  @Test
  void oneCallSiteIsToldApartByItsFirstStatement() {
    pool.regularLookups("/graphql");
    List<Borrow> slow = pool.flood("/graphql", 8);
    slow.forEach(borrow -> assertThat(borrow.startWith("report", true)).isTrue());

    Borrow ninth = pool.arrive("/graphql");
    assertThat(holds(ninth) && ninth.isProvisional()).isTrue();
    assertThat(ninth.startWith("report", true)).isFalse();
    ninth.discard();
    assertThat(holds(pool.arrive("/graphql", "report"))).isFalse();

    pool.pass(1000);
    pool.history("/graphql", "lookup", 5, 1);
  }

  @Test
  void oneQuickBorrowAmongLongOnesDoesNotOpenTheReserve() {
    pool.regularLookups("lookups");
    List<Borrow> flood = pool.flood("reports", 20);
    flood.subList(0, 8).forEach(borrow -> borrow.startWith("report", true));
    pool.pass(100);
    flood.get(0).release();

    flood.get(8).startWith("report", true);
    flood.get(8).release();

    assertThat(holding(flood)).isEqualTo(8);
  }

  @Test
  void manyNewSlowStatementsDoNotPushTheQuickOneOut() {
    pool.regularLookups("/graphql");
    for (int i = 0; i < 50; i++) {
      pool.history("/graphql", "report " + i, 1, 60);
    }
    pool.flood("/graphql", 8).forEach(borrow -> borrow.startWith("another", true));

    pool.history("/graphql", "lookup", 1, 1);
  }

  @Test
  void slowBorrowsThatCannotBeGivenBackMakeTheirWholeCallerHeavy() {
    pool.regularLookups("lookups");
    pool.regularLookups("/graphql");
    pool.flood("/graphql", 8).forEach(borrow -> borrow.startWith("report", true));
    Borrow pinned = pool.arrive("/graphql");
    assertThat(pinned.startWith("report", false)).isTrue();
    assertThat(holds(pool.arrive("/graphql"))).as("the last connection").isFalse();

    pool.pass(200);
    pinned.release();

    assertThat(pool.gate.status().inUse()).isEqualTo(8);
  }

  @Test
  void aJobThatNeedsEveryConnectionGetsThemBeforeItsTimeout() {
    pool.regularLookups("lookups");
    List<Borrow> job = pool.flood("job", 10);

    waitWithLookups(job, 28_000);
    assertThat(holding(job)).isEqualTo(8);
    waitWithLookups(job, 1000);

    assertThat(holding(job)).isEqualTo(10);
  }

  @Test
  void aFloodTimesOutAndNeverGetsTheLastConnection() {
    pool.regularLookups("lookups");
    List<Borrow> flood = pool.flood("reports", 20);

    waitWithLookups(flood, 31_000);

    assertThat(holding(flood)).isEqualTo(9);
    assertThat(pool.gate.status().timeouts()).isEqualTo(11);
    assertThat(flood.get(19).refusal)
        .hasMessageContaining("caller \"reports\" holds 9, in use 9/10");
  }

  @Test
  void theTimeBehindHoldersThatWaitInAQueueCountsTowardThatQueuesTimeout() {
    pool.regularLookups("lookups");
    List<Borrow> flood = pool.flood("reports", 20);
    pool.gate.waitsInQueue(flood.get(0), TimeUnit.SECONDS.toNanos(20));

    waitWithLookups(flood, 48_000);
    assertThat(pool.gate.status().timeouts()).isZero();
    waitWithLookups(flood, 3000);

    assertThat(pool.gate.status().timeouts()).isEqualTo(11);
  }

  @Test
  void holdersThatWaitInAQueueDoNotFillThePoolEvenWithNoQuickCaller() {
    Borrow first = pool.arrive("reports");
    pool.gate.waitsInQueue(first, 1);

    assertThat(holding(pool.flood("reports", 20))).isEqualTo(7);
  }

  @Test
  void refusalsAreNeededOnlyWhereTheGateCannotHelp() {
    pool.flood("reports", 20);
    pool.pass(1000);
    assertThat(pool.gate.needsRefusals()).isFalse();

    pool.arrive("lookups");
    pool.pass(1000);
    assertThat(pool.gate.needsRefusals()).isTrue();
  }

  @Test
  void observingOnlyCounts() {
    pool.setLimits(GateLimits.of(10, OptionalInt.empty(), 30_000, true));
    pool.regularLookups("lookups");

    assertThat(holding(pool.flood("reports", 12))).isEqualTo(12);
    pool.pass(300);

    GateStatus status = pool.gate.status();
    assertThat(List.of(status.inUse(), status.waiting())).containsExactly(10, 2);
    assertThat(status.wouldHaveWaited()).isEqualTo(2);
    assertThat(pool.log)
        .singleElement()
        .asString()
        .startsWith("would hold caller \"reports\" back");
  }

  @Test
  void newLimitsApplyToThoseWhoWait() {
    pool.regularLookups("lookups");
    List<Borrow> flood = pool.flood("reports", 30);

    pool.setLimits(GateLimits.of(20, OptionalInt.of(5), 30_000, false));
    assertThat(holding(flood)).isEqualTo(15);
    pool.setLimits(GateLimits.of(20, OptionalInt.of(0), 30_000, false));
    assertThat(holding(flood)).isEqualTo(30);
  }

  @Test
  void aConnectionThatThePoolTookBackIsNoLongerCounted() {
    List<Borrow> job = pool.flood("job", 11);
    pool.reclaimed.add(job.get(0));

    pool.pass(300);
    new GateWaiter(job.get(10), false).check();

    assertThat(holds(job.get(10))).isTrue();
  }

  @Test
  void theLogSaysOnceWhenACallerIsHeldBackAndWhenThatEnds() {
    pool.regularLookups("lookups");
    List<Borrow> flood = pool.flood("reports", 12);
    waitWithLookups(flood, 2000);
    flood.forEach(Borrow::release);
    pool.pass(11_000);
    pool.gate.status();

    assertThat(pool.log)
        .containsExactly(
            "holds caller \"reports\" back, because it keeps connections for over 50 ms. It holds 8"
                + " connections, and only 2 of 10 are free for quick callers",
            "no longer holds caller \"reports\" back");
  }

  @Test
  void callersAreSearchedForASampleAndForEveryLongBorrow() throws Refusal {
    for (int i = 0; i < 1095; i++) {
      pool.gate.enter(null).release();
    }
    assertThat(pool.searches).isEqualTo(1000);

    Borrow slow = pool.gate.enter(null);
    pool.pass(400);
    slow.release();

    assertThat(pool.gate.callers())
        .extracting(CallerStatus::name, CallerStatus::borrows, CallerStatus::totalHeld)
        .containsExactly(tuple("found", 1001L, 400_000_000L), tuple(null, 95L, 0L));
  }

  @Test
  void veryShortBorrowsThatFillThePoolWaitInsideItUntilSlowWorkComes() {
    pool.regularLookups("lookups");
    Deque<Borrow> line = new ArrayDeque<>(pool.flood("lookups", 15));
    assertThat(pool.arriveUnnamed()).isNull();

    turnOver(line);
    pool.arriveOnThisThread("lookups").release();
    pool.pass(1);

    assertThat(line).allMatch(GateFixture::holds);
    assertThat(pool.arriveUnnamedOnThisThread()).isNotNull();
    assertThat(pool.arriveUnnamed()).as("a thread that may start a flood").isNull();
    assertThat(holds(pool.arrive("reports"))).isFalse();
    assertThat(pool.arriveUnnamedOnThisThread()).isNull();
  }

  @Test
  void veryShortBorrowsInTheReserveDoNotLetAFloodIn() {
    pool.regularLookups("lookups");
    List<Borrow> flood = pool.flood("reports", 20);

    turnOver(new ArrayDeque<>(pool.flood("lookups", 5)));

    assertThat(holding(flood)).isEqualTo(8);
    assertThat(pool.arriveUnnamed()).isNull();
  }

  /** Has the first of the line return and come back, 12,500 times a second for 120 ms. */
  private void turnOver(Deque<Borrow> line) {
    for (int i = 0; i < 1500; i++) {
      Borrow first = line.stream().filter(GateFixture::holds).findFirst().orElseThrow();
      first.startWith("lookup", true);
      first.release();
      line.remove(first);
      line.add(pool.arrive("lookups"));
      pool.clock.addAndGet(80_000);
    }
  }

  @Test
  void aQuickLoopInTheReserveKeepsItsCallerUntilItPausesOrIsSlow() throws Refusal {
    pool.flood("others", 8);
    for (int i = 0; i < 1100; i++) {
      pool.gate.enter(null).release();
    }
    assertThat(pool.searches).as("the sample alone").isEqualTo(1000);

    pool.pass(1);
    pool.gate.enter(null).release();
    assertThat(pool.searches).isEqualTo(1001);

    Borrow slow = pool.gate.enter(null);
    pool.pass(60);
    slow.release();
    assertThat(pool.searches).isEqualTo(1002);
  }

  @Test
  void aCallersPercentilesAreCloseAndNeverAboveItsLongestBorrow() {
    pool.history("reports", "scan", 9, 100);
    pool.history("reports", "scan", 1, 324);

    CallerStatus reports = pool.gate.callers().get(0);
    assertThat(reports.p50()).isBetween(100_000_000L, 106_250_000L);
    assertThat(reports.p99()).isEqualTo(324_000_000L);
  }

  @Test
  void callersAreBounded() {
    for (int i = 0; i < 1500; i++) {
      pool.arriveOnThisThread("caller " + i).release();
    }

    assertThat(pool.gate.callers()).hasSize(1000);
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 5, 10, 25})
  void randomTrafficNeverPassesThePoolsSizeOrLeavesSomeoneBehind(int size) {
    Random random = new Random(size);
    GateFixture busy = new GateFixture(size);
    List<Borrow> open = new ArrayList<>();
    for (int step = 0; step < 1000; step++) {
      Borrow some = open.isEmpty() ? null : open.get(random.nextInt(open.size()));
      int action = random.nextInt(10);
      if (some == null || action < 4) {
        open.add(busy.arrive("caller " + random.nextInt(4)));
      } else if (action < 8) {
        some.release();
        open.remove(some);
      } else if (holds(some) && some.countStatement() && !some.startWith("d" + action, true)) {
        some.discard();
        open.remove(some);
      }
      busy.pass(random.nextInt(4));

      GateStatus status = busy.gate.status();
      assertThat(holding(open)).isLessThanOrEqualTo(size).isEqualTo(status.inUse());
      assertThat(status.inUse() + status.waiting()).isEqualTo(open.size());
      if (status.waiting() > 0) {
        assertThat(size - status.inUse()).isLessThanOrEqualTo(status.limits().reserve());
      }
    }
    open.forEach(Borrow::release);
    assertThat(busy.gate.callers()).allMatch(caller -> caller.holding() + caller.waiting() == 0);
  }

  /** Lets time pass, in which the waiters check as they would, and lookups keep coming. */
  private void waitWithLookups(List<Borrow> borrows, long millis) {
    borrows.forEach(each -> waiters.computeIfAbsent(each, key -> new GateWaiter(key, false)));
    for (long passed = 0; passed < millis; passed += 500) {
      pool.history("lookups", "lookup", 1, 0);
      pool.pass(500);
      borrows.stream()
          .filter(each -> each.state == Borrow.State.WAITING)
          .forEach(each -> waiters.get(each).check());
    }
  }
}
