package dev.jdbcgovernor.internal.admission;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PassTest extends QueueFixture {
  /** A new peak takes a ticket. */
  private void limitAndReach(int slots) throws Refusal {
    limit(slots);
    List<Permit> all = new ArrayList<>();
    while (all.size() < slots) {
      all.add(enter());
    }
    all.forEach(Permit::release);
  }

  @Test
  void passesAndTicketsShareTheSlotsAndNobodyPassesAWaiter() throws Refusal {
    limitAndReach(2);
    Pass first = queue.tryPass();
    Permit holder = enter();
    assertThat(queue.tryPass()).isNull();
    Permit waiter = enter();
    assertThat(queue.status().running()).isEqualTo(2);

    first.release();

    assertThat(runs(waiter)).isTrue();
    assertThat(queue.tryPass()).isNull();
    holder.release();
    queue.tryPass().release();
  }

  @Test
  void aLoweredLimitCountsThePassesThatAreOut() throws Refusal {
    limitAndReach(3);
    List<Pass> out = List.of(queue.tryPass(), queue.tryPass(), queue.tryPass());

    queue.setLimits(new Limits(1, Limits.NONE, Limits.NONE, false));

    for (Pass pass : out) {
      assertThat(queue.tryPass()).isNull();
      pass.release();
    }
    Pass only = queue.tryPass();
    assertThat(queue.tryPass()).isNull();
    only.release();
  }

  @Test
  void aListedPassIsAHolderThatCanLend() throws Refusal {
    limitAndReach(1);
    assertThat(queue.tryPass()).isNotNull();
    Permit waiter = enter();
    assertThat(queue.hasUnlistedHolders()).isTrue();
    Permit holder = new FakeClient().ticket(queue);

    queue.list(new FakeClient().ticket(queue), new Thread(() -> {}), () -> false);
    queue.list(holder, holder.thread, () -> true);

    assertThat(queue.hasUnlistedHolders()).isFalse();
    assertThat(queue.tickets()).containsExactly(holder, waiter);
    assertThat(queue.lend(holder, waiter, LoanReason.LOCK)).isTrue();
    holder.release();
    assertThat(queue.status().running()).isEqualTo(1);
  }

  @Test
  void aDroppedQueueGivesNone() throws Refusal {
    limitAndReach(1);
    queue.retire();
    assertThat(queue.tryPass()).isNull();
  }
}
