package dev.jdbcgovernor.internal.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jdbcgovernor.rules.LimitScope;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class RateTest extends QueueFixture {
  private static final long NEXT_TOKEN = 7_000_000;
  private int tokens;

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

  private void withRate(Limits limits) {
    RateGate byHand =
        new RateGate() {
          @Override
          public boolean tryTake() {
            boolean any = tokens > 0;
            tokens -= any ? 1 : 0;
            return any;
          }

          @Override
          public long nanosToNextToken() {
            return NEXT_TOKEN;
          }
        };
    queue = new AdmissionQueue("reports", limits, this::now, List::of, perSecond -> byHand);
  }

  @Test
  void oneWaiterWakesForTheTokensAndTheyGoInOrder() throws Refusal {
    withRate(rate(Limits.NONE, Limits.NONE, Limits.NONE, false, 10));
    List<Permit> waiters = List.of(enter(), enter(), enter());
    assertThat(waiters).allMatch(QueueFixture::waits);
    assertThat(waiters).filteredOn(waiter -> waitOf(waiter).check() == NEXT_TOKEN).hasSize(1);

    tokens = 2;
    waiters.forEach(waiter -> waitOf(waiter).check());

    assertThat(waiters).filteredOn(QueueFixture::runs).isEqualTo(waiters.subList(0, 2));
    assertThat(waitOf(waiters.get(2)).check()).isEqualTo(NEXT_TOKEN);
  }

  /** A wake-up call is lost on a thread that is waiting for a lock, or for the database. */
  @Test
  void aWaiterThatIsChosenWhileItIsBusyStillWakesForTheToken() throws Refusal {
    withRate(rate(1, Limits.NONE, Limits.NONE, false, 10));
    tokens = 1;
    Permit holder = enter();
    FakeClient client = new FakeClient();
    Permit waiter = enter(client);
    SlotWaiter wait = waitOf(waiter);
    client.whileAsking = holder::release;
    // A waiter without locks asks the database only in a queue that has long stood still.
    advanceMs(10_000);

    assertThat(wait.check()).isEqualTo(NEXT_TOKEN);

    assertThat(client.questions).isOne();
    assertThat(waits(waiter)).isTrue();
  }

  @Test
  void anotherWaiterTakesOverFromOneThatLeaves() throws Refusal {
    withRate(rate(Limits.NONE, Limits.NONE, Limits.NONE, false, 10));
    Permit first = enter();
    Permit second = enter();

    first.cancel();

    assertThat(waitOf(second).check()).isEqualTo(NEXT_TOKEN);
  }

  @Test
  void aNewcomerDoesNotTakeAWaitersToken() throws Refusal {
    withRate(rate(Limits.NONE, Limits.NONE, Limits.NONE, false, 10));
    Permit waiter = enter();
    tokens = 1;

    assertThat(waits(enter())).isTrue();
    assertThat(runs(waiter)).isTrue();
  }

  @Test
  void theWaitCountsTowardsSizeAndTimeout() throws Refusal {
    withRate(rate(5, 1, 100, false, 2.5));
    Permit waiter = enter();
    SlotWaiter wait = waitOf(waiter);
    assertThatThrownBy(this::enter)
        .hasMessageEndingWith("is full: running 0/5, waiting 1, at most 2.5 a second");

    advanceMs(100);
    wait.check();

    assertThat(waiter.refusal.reason()).isEqualTo(Refusal.Reason.QUEUE_TIMEOUT);
  }

  @Test
  void noTokenIsSpentWithoutASlotAndNoLoanIsMadeWithoutAToken() throws Refusal {
    withRate(rate(1, Limits.NONE, Limits.NONE, false, 10));
    tokens = 2;
    Permit cursor = enter();
    assertThat(waits(enter())).isTrue();
    assertThat(tokens).isEqualTo(1);

    tokens = 0;
    Permit nested = new FakeClient().permit(queue);
    nested.thread = cursor.thread;
    assertThat(waits(enter(nested))).isTrue();
    tokens = 1;
    waitOf(nested).check();

    assertThat(runs(nested)).isTrue();
  }

  @Test
  void liftingTheRateOrObservingLetsTheWaitersGo() throws Refusal {
    withRate(rate(Limits.NONE, 1, Limits.NONE, false, 10));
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
    RateGate gate = RateGate.of("rare", 0.001);
    Thread.currentThread().interrupt();

    assertThat(List.of(gate.tryTake(), gate.tryTake(), Thread.interrupted()))
        .containsExactly(true, false, true);
    assertThat(Duration.ofNanos(gate.nanosToNextToken()))
        .isBetween(Duration.ofSeconds(800), Duration.ofSeconds(1000));
  }
}
