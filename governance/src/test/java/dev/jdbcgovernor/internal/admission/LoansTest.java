package dev.jdbcgovernor.internal.admission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.internal.admission.WaiterLocks.Blockage;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoansTest extends QueueFixture {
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
    wait.look();

    assertThat(runs(waiter)).isEqualTo(loan != null);
    assertThat(queue.status().loans()).isEqualTo(loan == null ? Map.of() : Map.of(loan, 1L));
  }

  @Test
  void aWaiterWithoutLocksNeverPassesAHolderThatMayBeAtWork() throws Refusal {
    FakeClient client = new FakeClient();
    client.answer = Blockage.UNKNOWN;
    Permit waiter = enter(client);
    SlotWaiter wait = waitOf(waiter);

    wait.look();
    assertThat(client.questions).isZero();
    advanceMs(60_000);
    wait.look();
    assertThat(client.questions).isOne();
    assertThat(waits(waiter)).isTrue();
  }

  @Test
  void questionsBackOffFrom100Microseconds() throws Refusal {
    SlotWaiter wait = waitOf(enter(lockOwner(Blockage.NOT_BLOCKED)));

    assertThat(wait.look()).isEqualTo(100_000);
    advanceMs(1);
    assertThat(wait.look()).isEqualTo(200_000);
  }

  @Test
  void aSlotIsLentToOneWaiterAtATimeAndTheBorrowerInheritsIt() throws Refusal {
    Permit borrower = enter(lockOwner(Blockage.BY_THIS_WAITER));
    waitOf(borrower).look();
    Permit next = enter();

    assertThat(queue.lend(holder, next, LoanReason.LOCK)).isFalse();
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
      waitOf(statement).look();
      assertThat(runs(statement)).isTrue();
      statement.release();
    }

    assertThat(client.questions).isOne();
  }

  @Test
  void aThreadDoesNotWaitForItselfEvenWhereNothingMayWait() throws Refusal {
    queue.setLimits(new Limits(1, 0, Limits.NONE, false));
    holder.rest();
    Permit nested = new FakeClient().ticket(queue);
    nested.thread = holder.thread;

    assertThat(runs(enter(nested))).isTrue();
    assertThat(queue.status().running()).isOne();
  }

  @Test
  void cursorsThatCrossQueuesLendAtOnce() throws Refusal {
    holder.rest();
    ((FakeClient) holder.client).threadWaiting = true;
    Permit emptyHanded = enter();
    FakeClient withCursor = new FakeClient();
    withCursor.holdsSlot = true;
    Permit crossing = enter(withCursor);

    waitOf(emptyHanded).look();
    waitOf(crossing).look();

    assertThat(waits(emptyHanded)).isTrue();
    assertThat(runs(crossing)).isTrue();
  }

  @Test
  void aHolderLendsAfterTenSecondsWithoutADriverCallAndThenToEachInTurn() throws Refusal {
    holder.rest();
    Permit first = enter();
    Permit second = enter();
    SlotWaiter wait = waitOf(second);

    wait.look();
    advanceMs(9000);
    holder.work();
    holder.rest();
    wait.look();
    advanceMs(9000);
    wait.look();
    assertThat(waits(first)).isTrue();

    advanceMs(1000);
    wait.look();
    assertThat(runs(first)).isTrue();
    assertThat(waits(second)).isTrue();
    first.release();
    assertThat(runs(second)).isTrue();
  }
}
