package dev.jdbcgovernor.internal.admission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.internal.admission.WaiterLocks.Blockage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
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
    "BY_OTHERS,           true,  199,",
    "BY_OTHERS,           false, 200,   LOCK",
    "PERHAPS_BY_OTHERS,   false, 9999,",
    "PERHAPS_BY_OTHERS,   false, 10000, LOCK",
    "BY_UNKNOWN,          true,  0,     LOCK",
    "BY_UNKNOWN,          false, 199,",
    "BY_UNKNOWN,          false, 200,   LOCK",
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
    assertThat(List.of(queue.status().running(), queue.status().peak())).containsOnly(2);
  }

  @Test
  void aSlotThatWasLentOnAGuessIsNotLentOn() throws Refusal {
    holder.markIdle();
    Permit borrower = enter();
    Permit next = enter();
    checkFor(11, next);
    assertThat(runs(borrower)).isTrue();

    borrower.markIdle();
    checkFor(60, next);

    assertThat(waits(next)).isTrue();
  }

  @Test
  void aScopeLendsToAStatementButNotToAnotherScope() throws Refusal {
    ((FakeClient) holder.client).digest = null;
    holder.markIdle();
    FakeClient job = new FakeClient();
    job.digest = null;
    job.answer = Blockage.BY_OTHERS;
    Permit scope = enter(job);
    checkFor(60, scope);
    holder.markWorking();
    checkFor(60, scope);
    holder.markIdle();

    Permit statement = enter();
    checkFor(11, scope);

    assertThat(waits(scope)).isTrue();
    assertThat(runs(statement)).isTrue();
  }

  @Test
  void aPileUpOnOneLockLeavesALoanForAnotherStatement() throws Refusal {
    List<Permit> pile = new ArrayList<>();
    for (int i = 0; i < 5; i++) {
      FakeClient same = new FakeClient();
      same.digest = holder.request.digest();
      same.answer = Blockage.BY_OTHERS;
      pile.add(enter(same));
    }
    checkFor(9, pile.toArray(Permit[]::new));
    assertThat(pile).filteredOn(QueueFixture::runs).hasSize(1);

    FakeClient worker = new FakeClient();
    worker.answer = Blockage.BY_OTHERS;
    Permit write = enter(worker);
    waitOf(write).check();

    assertThat(runs(write)).isTrue();
  }

  @Test
  void oneThreadMayNestCursorsButAThirdThreadNeedsItsOwnSlot() throws Refusal {
    List<Permit> cursors = new ArrayList<>(List.of(holder));
    for (int i = 0; i < 3; i++) {
      cursors.get(i).markIdle();
      Permit inner = new FakeClient().permit(queue);
      inner.thread = holder.thread;
      cursors.add(enter(inner));
    }
    assertThat(cursors).allMatch(QueueFixture::runs);

    Permit second =
        queue.compute(state -> state.changeThread(cursors.get(0), new Thread(() -> {})));
    Permit third = queue.compute(state -> state.changeThread(cursors.get(1), new Thread(() -> {})));

    assertThat(second).isNull();
    assertThat(waits(enter(third))).isTrue();
  }

  private void checkFor(int seconds, Permit... waiters) {
    List<SlotWaiter> waits = Stream.of(waiters).map(QueueFixture::waitOf).toList();
    for (int tenth = 0; tenth < seconds * 10; tenth++) {
      advanceMs(100);
      waits.forEach(SlotWaiter::check);
    }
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
