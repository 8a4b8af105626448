package dev.jdbcgovernor.internal.admission;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PoolUsageTest extends QueueFixture {
  private final PoolUsage poolOfFive =
      new PoolUsage() {
        @Override
        protected int size() {
          return 5;
        }

        @Override
        protected boolean isProtectedUnder(Limits limits) {
          return true;
        }

        @Override
        protected String remedy() {
          return "Enlarge the pool";
        }
      };

  private Permit enterWithConnection() throws Refusal {
    advanceMs(1);
    return enter(new FakeClient(poolOfFive));
  }

  private List<Permit> tieUpThePool() throws Refusal {
    limit(2);
    List<Permit> all = new ArrayList<>();
    for (int i = 0; i < 5; i++) {
      all.add(enterWithConnection());
    }
    return all;
  }

  private void checkFor(long millis, Permit waiter) {
    SlotWaiter wait = waitOf(waiter);
    for (long passed = 0; passed < millis; passed += 50) {
      advanceMs(50);
      wait.check();
    }
  }

  @Test
  void theNewestWaitersAreRefusedOnceWaitsStayLong() throws Refusal {
    List<Permit> all = tieUpThePool();

    checkFor(250, all.get(2));
    assertThat(queue.status().waiting()).isEqualTo(3);
    checkFor(200, all.get(2));

    assertThat(waits(all.get(3))).isTrue();
    assertThat(all.get(4).refusal)
        .hasMessageContaining("80% of a pool of 5 connections")
        .hasMessageEndingWith("Enlarge the pool");
    Permit late = enterWithConnection();
    waitOf(late).check();
    assertThat(late.refusal.reason()).isEqualTo(Refusal.Reason.POOL_TIED_UP);
  }

  @Test
  void shortWaitsAreNeverRefusedEvenAfterAPause() throws Refusal {
    Deque<Permit> all = new ArrayDeque<>(tieUpThePool());
    advanceMs(5000);
    for (int i = 0; i < 200; i++) {
      all.poll().release();
      all.add(enterWithConnection());
      waitOf(all.getLast()).check();
      advanceMs(10);
    }

    assertThat(queue.status().refusals()).isEmpty();
  }

  @Test
  void waitersWithoutAConnectionDoNotCount() throws Refusal {
    limit(1);
    enterWithConnection();
    for (int i = 0; i < 20; i++) {
      FakeClient client = new FakeClient(poolOfFive);
      client.connected = false;
      enter(client);
    }

    checkFor(1000, enterWithConnection());

    assertThat(queue.status().waiting()).isEqualTo(21);
  }

  @Test
  void aHolderStuckAtThePoolGivesItsSlotAwayAndReturnsToTheFront() throws Refusal {
    limit(1);
    FakeClient stuck = new FakeClient(poolOfFive);
    stuck.connected = false;
    Permit holder = enter(stuck);
    Permit first = enterWithConnection();
    Permit second = enterWithConnection();

    checkFor(150, second);
    assertThat(runs(first)).isTrue();
    assertThat(queue.status().loans()).isEqualTo(Map.of(LoanReason.POOL, 1L));

    stuck.connected = true;
    Permit resumed = enter(queue.connected(holder));
    assertThat(waits(resumed)).isTrue();
    first.release();
    assertThat(runs(resumed)).isTrue();
    assertThat(waits(second)).isTrue();
  }
}
