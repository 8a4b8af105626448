package dev.jdbcgovernor.internal.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jdbcgovernor.rules.LimitScope;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class RateTest extends QueueFixture {
  private static final long NEXT_PERMIT = 7_000_000;
  private int permits;

  private static Limits rate(
      int slots, int size, long timeoutMs, boolean observe, double perSecond) {
    return new Limits(
        slots,
        size,
        timeoutMs,
        observe,
        Limits.NONE,
        null,
        Limits.NONE,
        perSecond,
        Limits.NONE,
        LimitScope.FLEET);
  }

  private void paced(Limits limits) {
    RateGate byHand =
        new RateGate() {
          @Override
          public boolean tryTake() {
            boolean any = permits > 0;
            permits -= any ? 1 : 0;
            return any;
          }

          @Override
          public long nanosToNextPermit() {
            return NEXT_PERMIT;
          }
        };
    queue = new AdmissionQueue("reports", limits, this::now, perSecond -> byHand);
  }

  @Test
  void oneWaiterWakesForThePermitsAndTheyGoInOrder() throws Refusal {
    paced(rate(Limits.NONE, Limits.NONE, Limits.NONE, false, 10));
    List<Permit> line = List.of(enter(), enter(), enter());
    assertThat(line).allMatch(QueueFixture::waits);
    assertThat(line).filteredOn(waiter -> waitOf(waiter).look() == NEXT_PERMIT).hasSize(1);

    permits = 2;
    line.forEach(waiter -> waitOf(waiter).look());

    assertThat(line).filteredOn(QueueFixture::runs).isEqualTo(line.subList(0, 2));
    assertThat(waitOf(line.get(2)).look()).isEqualTo(NEXT_PERMIT);
  }

  @Test
  void anotherWaiterTakesOverFromOneThatLeaves() throws Refusal {
    paced(rate(Limits.NONE, Limits.NONE, Limits.NONE, false, 10));
    Permit first = enter();
    Permit second = enter();

    first.cancel();

    assertThat(waitOf(second).look()).isEqualTo(NEXT_PERMIT);
  }

  @Test
  void aNewcomerDoesNotTakeAWaitersPermit() throws Refusal {
    paced(rate(Limits.NONE, Limits.NONE, Limits.NONE, false, 10));
    Permit waiter = enter();
    permits = 1;

    assertThat(waits(enter())).isTrue();
    assertThat(runs(waiter)).isTrue();
  }

  @Test
  void theWaitCountsTowardsSizeAndTimeout() throws Refusal {
    paced(rate(5, 1, 100, false, 2.5));
    Permit waiter = enter();
    SlotWaiter wait = waitOf(waiter);
    assertThatThrownBy(this::enter)
        .hasMessageEndingWith("is full: running 0/5, waiting 1, at most 2.5 a second");

    advanceMs(100);
    wait.look();

    assertThat(waiter.refusal.reason()).isEqualTo(Refusal.Reason.QUEUE_TIMEOUT);
  }

  @Test
  void noPermitIsSpentWithoutASlotAndNoLoanIsMadeWithoutAPermit() throws Refusal {
    paced(rate(1, Limits.NONE, Limits.NONE, false, 10));
    permits = 2;
    Permit cursor = enter();
    assertThat(waits(enter())).isTrue();
    assertThat(permits).isEqualTo(1);

    permits = 0;
    Permit nested = new FakeClient().ticket(queue);
    nested.thread = cursor.thread;
    assertThat(waits(enter(nested))).isTrue();
    permits = 1;
    waitOf(nested).look();

    assertThat(runs(nested)).isTrue();
  }

  @Test
  void liftingTheRateOrObservingLetsTheWaitersGo() throws Refusal {
    paced(rate(Limits.NONE, 1, Limits.NONE, false, 10));
    Permit first = enter();
    queue.setLimits(rate(Limits.NONE, 1, Limits.NONE, true, 10));
    assertThat(List.of(first, enter(), enter())).allMatch(QueueFixture::runs);
    assertThat(queue.status().wouldHaveWaited()).isEqualTo(1);
    assertThat(queue.status().wouldHaveBeenRefused()).isEqualTo(1);

    queue.setLimits(rate(Limits.NONE, 1, Limits.NONE, false, 10));
    Permit later = enter();
    assertThat(waits(later)).isTrue();
    queue.setLimits(rate(Limits.NONE, 1, Limits.NONE, false, Limits.NONE));

    assertThat(runs(later)).isTrue();
  }

  @Test
  void theRealLimiterNeitherWaitsNorMindsAnInterrupt() {
    limit(1);
    RateGate pace = RateGate.of("rare", 0.001);
    Thread.currentThread().interrupt();

    assertThat(List.of(pace.tryTake(), pace.tryTake(), Thread.interrupted()))
        .containsExactly(true, false, true);
    assertThat(Duration.ofNanos(pace.nanosToNextPermit()))
        .isBetween(Duration.ofSeconds(800), Duration.ofSeconds(1000));
  }
}
