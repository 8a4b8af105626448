package dev.jdbcgovernor.internal.admission;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A permit that got its slot without the lock is a holder like any other. */
class FastPathTest extends QueueFixture {
  /** Only a new peak needs the lock. */
  private void limitAndReach(int slots) throws Refusal {
    limit(slots);
    List<Permit> all = new ArrayList<>();
    while (all.size() < slots) {
      all.add(enter());
    }
    all.forEach(Permit::release);
  }

  private Permit takeWithoutLock() {
    Permit permit = new FakeClient().permit(queue);
    assertThat(queue.tryAcquire(permit)).isTrue();
    assertThat(permit.state).isEqualTo(Permit.State.NEW);
    return permit;
  }

  private boolean hasFreeSlot() {
    Permit permit = new FakeClient().permit(queue);
    boolean admitted = queue.tryAcquire(permit);
    permit.release();
    return admitted;
  }

  @Test
  void bothWaysShareTheSlotsAndNobodyOvertakesAWaiter() throws Refusal {
    limitAndReach(2);
    Permit first = takeWithoutLock();
    Permit holder = enter();
    assertThat(hasFreeSlot()).isFalse();
    Permit waiter = enter();
    assertThat(queue.status().running()).isEqualTo(2);

    first.release();

    assertThat(runs(waiter)).isTrue();
    assertThat(hasFreeSlot()).isFalse();
    holder.release();
    takeWithoutLock().release();
  }

  @Test
  void aLoweredLimitCountsItsHolders() throws Refusal {
    limitAndReach(3);
    List<Permit> holders = List.of(takeWithoutLock(), takeWithoutLock(), takeWithoutLock());

    queue.setLimits(new Limits(1, Limits.NONE, Limits.NONE, false));

    for (Permit holder : holders) {
      assertThat(hasFreeSlot()).isFalse();
      holder.release();
    }
    Permit only = takeWithoutLock();
    assertThat(hasFreeSlot()).isFalse();
    only.release();
  }

  @Test
  void itsHolderIsSeenAndCanLend() throws Refusal {
    limitAndReach(1);
    Permit holder = takeWithoutLock();
    Permit waiter = enter();

    assertThat(queue.permits()).containsExactly(holder, waiter);
    assertThat(queue.<Boolean>compute(state -> state.lend(holder, waiter, LoanReason.LOCK)))
        .isTrue();
    holder.release();
    assertThat(queue.status().running()).isEqualTo(1);
  }

  @Test
  void aSecondReleaseDoesNotFreeTheSlotOfALaterHolder() throws Refusal {
    limitAndReach(1);
    Permit earlier = takeWithoutLock();
    earlier.release();
    Permit later = takeWithoutLock();

    earlier.release();

    assertThat(hasFreeSlot()).isFalse();
    later.release();
  }

  @Test
  void moreHoldersThanCellsAreAllCounted() throws Refusal {
    limitAndReach(200);
    List<Permit> holders =
        Stream.generate(() -> new FakeClient().permit(queue)).limit(200).toList();

    assertThat(holders).allMatch(queue::tryAcquire);

    assertThat(hasFreeSlot()).isFalse();
    assertThat(queue.status().running()).isEqualTo(200);
    holders.forEach(Permit::release);
  }

  @Test
  void aDroppedQueueGivesNoSlot() throws Refusal {
    limitAndReach(1);
    queue.retire();
    assertThat(hasFreeSlot()).isFalse();
  }
}
