package dev.jdbcgovernor.internal.admission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.internal.admission.WaiterLocks.Blockage;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoanPolicyTest extends QueueFixture {
  private Permit holder;

  @BeforeEach
  void oneSlotIsTaken() throws Refusal {
    limit(1);
    holder = enter();
  }

  private static FakeClient lockOwner(Blockage answer) {
    FakeClient client = new FakeClient();
    client.inTransaction = true;
    client.mayHoldLock = true;
    client.answer = answer;
    return client;
  }

  @ParameterizedTest
  @CsvSource({
    "NOT_BLOCKED,         true,  60000,",
    "BY_THIS_WAITER,      false, 0,     LOCK",
    "BY_WAITER_ELSEWHERE, false, 0,     LOCK",
    "BY_OTHERS,           true,  9999,",
    "BY_OTHERS,           false, 10000, LOCK",
    "BY_UNKNOWN,          true,  0,     LOCK",
    "BY_UNKNOWN,          false, 999,",
    "BY_UNKNOWN,          false, 1000,  LOCK",
    "UNKNOWN,             true,  0,     LOCK",
    "UNKNOWN,             false, 9999,",
    "UNKNOWN,             false, 10000, LAST_RESORT"
  })
  void whatTheDatabaseSaysDecidesTheLoan(
      Blockage answer, boolean conflicts, long afterMs, LoanReason loan) throws Refusal {
    FakeClient client = lockOwner(answer);
    client.conflicts = conflicts;
    Permit waiter = enter(client);
    SlotWaiter wait = waitOf(waiter);

    advanceMs(afterMs);
    wait.check();

    assertThat(runs(waiter)).isEqualTo(loan != null);
    assertThat(queue.status().loans()).isEqualTo(loan == null ? Map.of() : Map.of(loan, 1L));
  }

  @Test
  void aWaiterWithoutLocksNeverPassesAHolderThatMayBeAtWork() throws Refusal {
    FakeClient client = new FakeClient();
    client.answer = Blockage.UNKNOWN;
    Permit waiter = enter(client);
    SlotWaiter wait = waitOf(waiter);

    wait.check();
    assertThat(client.questions).isZero();
    advanceMs(60_000);
    wait.check();
    assertThat(client.questions).isOne();
    assertThat(waits(waiter)).isTrue();
  }

  @Test
  void questionsBackOffFrom100Microseconds() throws Refusal {
    SlotWaiter wait = waitOf(enter(lockOwner(Blockage.NOT_BLOCKED)));

    assertThat(wait.check()).isEqualTo(100_000);
    advanceMs(1);
    assertThat(wait.check()).isEqualTo(200_000);
  }

  @Test
  void aSlotIsLentToOneWaiterAtATimeAndTheBorrowerInheritsIt() throws Refusal {
    Permit borrower = enter(lockOwner(Blockage.BY_THIS_WAITER));
    waitOf(borrower).check();
    Permit next = enter();

    assertThat(queue.<Boolean>compute(state -> state.lend(holder, next, LoanReason.LOCK)))
        .isFalse();
    holder.release();
    assertThat(waits(next)).isTrue();
    borrower.release();
    assertThat(runs(next)).isTrue();
  }

  @Test
  void aTransactionAsksOnceAboutAHolderThatItBlocks() throws Refusal {
    FakeClient client = lockOwner(Blockage.BY_THIS_WAITER);
    for (int i = 0; i < 3; i++) {
      Permit statement = enter(client);
      waitOf(statement).check();
      assertThat(runs(statement)).isTrue();
      statement.release();
    }

    assertThat(client.questions).isOne();
  }

  @Test
  void aThreadDoesNotWaitForItselfEvenWhereNothingMayWait() throws Refusal {
    queue.setLimits(new Limits(1, 0, Limits.NONE, false));
    holder.markIdle();
    Permit nested = new FakeClient().permit(queue);
    nested.thread = holder.thread;

    assertThat(runs(enter(nested))).isTrue();
    assertThat(queue.status().running()).isOne();
  }

  @Test
  void cursorsThatCrossQueuesLendAtOnce() throws Refusal {
    holder.markIdle();
    ((FakeClient) holder.client).threadWaiting = true;
    Permit withoutCursor = enter();
    FakeClient withCursor = new FakeClient();
    withCursor.holdsSlot = true;
    Permit crossing = enter(withCursor);

    waitOf(withoutCursor).check();
    waitOf(crossing).check();

    assertThat(waits(withoutCursor)).isTrue();
    assertThat(runs(crossing)).isTrue();
  }

  @Test
  void aHolderLendsAfterTenSecondsWithoutADriverCallAndThenToEachInTurn() throws Refusal {
    holder.markIdle();
    Permit first = enter();
    Permit second = enter();
    SlotWaiter wait = waitOf(second);

    wait.check();
    advanceMs(9000);
    holder.markWorking();
    holder.markIdle();
    wait.check();
    advanceMs(9000);
    wait.check();
    assertThat(waits(first)).isTrue();

    advanceMs(1000);
    wait.check();
    assertThat(runs(first)).isTrue();
    assertThat(waits(second)).isTrue();
    first.release();
    assertThat(runs(second)).isTrue();
  }
}
