package dev.jdbcgovernor.internal.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class AdmissionQueueTest extends QueueFixture {

  @Test
  void waitersGoInOrderOfArrivalAndNewcomersCannotOvertake() throws Refusal {
    limit(1);
    Permit first = enter();
    Permit second = enter();
    Permit third = enter();

    first.release();
    Permit newcomer = enter();

    assertThat(runs(second)).isTrue();
    second.release();
    assertThat(runs(third)).isTrue();
    assertThat(waits(newcomer)).isTrue();
  }

  @Test
  void aFullQueueRefusesWithItsCounts() throws Refusal {
    limit(1, 1, Limits.NONE);
    enter();
    enter();

    assertThatThrownBy(this::enter)
        .hasMessage("Queue \"reports\" (classifier \"scans\") is full: running 1/1, waiting 1");
  }

  @Test
  void zeroPausesAndZeroWithZeroRefusesEverything() throws Refusal {
    limit(0);
    assertThat(waits(enter())).isTrue();

    queue.setLimits(new Limits(0, 0, Limits.NONE, false));
    assertThatThrownBy(this::enter).hasMessageContaining("is full");
  }

  @Test
  void aSecondReleaseAddsNoCapacity() throws Refusal {
    limit(1);
    Permit permit = enter();
    permit.release();
    permit.release();

    assertThat(runs(enter())).isTrue();
    assertThat(waits(enter())).isTrue();
  }

  @Test
  void anInterruptedThreadGetsAFreeSlotAndStaysInterrupted() throws Refusal {
    limit(1);
    Thread.currentThread().interrupt();
    Permit permit = enter();

    assertThat(Thread.interrupted()).isTrue();
    assertThat(runs(permit)).isTrue();
  }

  @Test
  void waitersInTransactionsGoAheadWithoutStarvingTheOthers() throws Refusal {
    limit(1);
    Permit holder = enter();
    Permit outside = enter();
    int overtakes = 0;
    while (!runs(outside)) {
      advanceMs(1);
      FakeClient client = new FakeClient();
      client.inTransaction = true;
      Permit inside = enter(client);
      holder.release();
      holder = inside;
      overtakes += runs(inside) ? 1 : 0;
    }

    assertThat(overtakes).isEqualTo(FifoWaiterQueue.MAX_OVERTAKES);
  }

  @Test
  void aRaisedLimitAdmitsAtOnceAndALoweredOneDrains() throws Refusal {
    limit(1);
    List<Permit> all = List.of(enter(), enter(), enter(), enter());

    queue.setLimits(new Limits(3, Limits.NONE, Limits.NONE, false));
    assertThat(queue.status().running()).isEqualTo(3);

    queue.setLimits(new Limits(1, Limits.NONE, Limits.NONE, false));
    all.get(0).release();
    all.get(1).release();
    assertThat(waits(all.get(3))).isTrue();
    all.get(2).release();
    assertThat(runs(all.get(3))).isTrue();
  }

  @Test
  void theEarlierOfTheTwoTimeoutsEndsTheWait() throws Refusal {
    limit(0, Limits.NONE, 2000);
    Permit byQueue = enter();
    Permit byQuery = enter();
    SlotWaiter queueWait = waitOf(byQueue);
    SlotWaiter queryWait =
        new SlotWaiter(byQuery, (FakeClient) byQuery.client, OptionalLong.empty(), 1000);

    advanceMs(999);
    assertThat(queryWait.check()).isEqualTo(TimeUnit.MILLISECONDS.toNanos(1));
    advanceMs(1);
    queryWait.check();
    queueWait.check();
    assertThat(byQuery.refusal.reason()).isEqualTo(Refusal.Reason.QUERY_TIMEOUT);
    assertThat(waits(byQueue)).isTrue();

    advanceMs(1000);
    queueWait.check();
    assertThat(byQueue.refusal).hasMessageContaining("did not admit the statement within 2000 ms");
  }

  @Test
  void aQueueThatObservesAdmitsEverythingAndCounts() throws Refusal {
    limit(1);
    queue.setLimits(new Limits(1, 2, Limits.NONE, true));

    assertThat(List.of(enter(), enter(), enter(), enter())).allMatch(QueueFixture::runs);
    assertThat(queue.status().wouldHaveWaited()).isEqualTo(2);
    assertThat(queue.status().wouldHaveBeenRefused()).isEqualTo(1);
  }

  @Test
  void aHigherPriorityGoesFirstAndEqualOnesInOrder() throws Refusal {
    limit(1);
    Permit holder = enter();
    List<Permit> arrived = new ArrayList<>();
    for (int priority : new int[] {3, 1, 5, 3}) {
      arrived.add(enter(new Permit(queue, new FakeClient(), new FakeClient(), priority)));
    }

    for (int expected : new int[] {2, 0, 3, 1}) {
      holder.release();
      holder = arrived.get(expected);
      assertThat(runs(holder)).isTrue();
    }
  }

  @Test
  void aRetiredQueueSendsWaitersAndLatecomersAway() throws Refusal {
    limit(1);
    Permit holder = enter();
    Permit waiter = enter();
    queue.retire();
    holder.release();

    assertThat(waiter.refusal.reason()).isEqualTo(Refusal.Reason.RECLASSIFIED);
    assertThatThrownBy(this::enter).isInstanceOf(Refusal.class);
    assertThat(queue.status().refusals()).isEmpty();
  }
}
