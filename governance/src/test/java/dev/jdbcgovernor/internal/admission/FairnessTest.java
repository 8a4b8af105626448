package dev.jdbcgovernor.internal.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jdbcgovernor.internal.rules.FairBy;
import dev.jdbcgovernor.rules.LimitScope;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class FairnessTest extends QueueFixture {
  private static final FairBy TENANT = FairBy.parse("tag:tenant");

  private static Limits fair(int slots, int size, int perKey) {
    return new Limits(
        slots,
        size,
        Limits.NONE,
        false,
        Limits.NONE,
        TENANT,
        perKey,
        Limits.NONE,
        Limits.NONE,
        LimitScope.FLEET);
  }

  private void fairly(int slots, int size, int perKey) {
    limit(slots);
    queue.setLimits(fair(slots, size, perKey));
  }

  private Permit enter(String key) throws Refusal {
    FakeClient client = new FakeClient();
    client.key = key;
    advanceMs(1);
    return enter(client);
  }

  private List<Permit> enter(String key, int count) throws Refusal {
    List<Permit> permits = new ArrayList<>();
    while (permits.size() < count) {
      permits.add(enter(key));
    }
    return permits;
  }

  @Test
  void aLoneKeyUsesEverySlotAndTheNextFreedOneGoesToTheOther() throws Refusal {
    fairly(3, Limits.NONE, Limits.NONE);
    List<Permit> flood = enter("a", 30);
    assertThat(flood).filteredOn(QueueFixture::runs).isEqualTo(flood.subList(0, 3));
    List<Permit> other = enter("b", 3);

    flood.get(0).release();
    assertThat(other).filteredOn(QueueFixture::runs).containsExactly(other.get(0));
    flood.get(1).release();
    flood.get(2).release();

    assertThat(other).filteredOn(QueueFixture::runs).hasSize(2);
    assertThat(flood).filteredOn(QueueFixture::runs).containsExactly(flood.get(3));
  }

  @Test
  void oneSlotGoesRoundEvenIfLightKeysComeBackAtOnce() throws Refusal {
    fairly(1, Limits.NONE, Limits.NONE);
    List<Permit> all = enter("a", 10);
    all.add(enter("b"));
    all.add(enter("c"));
    StringBuilder order = new StringBuilder();

    for (int i = 0; i < 9; i++) {
      Permit holder = all.stream().filter(QueueFixture::runs).findAny().orElseThrow();
      String key = holder.request.fairKey(TENANT);
      order.append(key);
      holder.release();
      all.add(enter(key));
    }

    assertThat(order).hasToString("abcabcabc");
  }

  @Test
  void aFullQueueRefusesFromTheLongestLine() throws Refusal {
    fairly(1, 4, Limits.NONE);
    List<Permit> flood = enter("a", 5);
    assertThatThrownBy(() -> enter("a")).hasMessageContaining("is full");

    assertThat(enter("b", 2)).allMatch(QueueFixture::waits);

    assertThat(flood.subList(1, 3)).allMatch(QueueFixture::waits);
    assertThat(flood.subList(3, 5))
        .allMatch(gone -> gone.refusal.reason() == Refusal.Reason.QUEUE_FULL);
    assertThatThrownBy(() -> enter("b")).hasMessageContaining("waiting 4");
  }

  @Test
  void aCapHoldsOneKeyBackAndLeavesTheSlotsToOthers() throws Refusal {
    fairly(Limits.NONE, 2, 2);
    List<Permit> flood = enter("a", 4);
    assertThat(flood).filteredOn(QueueFixture::runs).hasSize(2);
    assertThat(enter("b", 2)).allMatch(QueueFixture::runs);
    assertThatThrownBy(() -> enter("a"))
        .hasMessageEndingWith("running 4, waiting 2, at most 2 for each tag:tenant");

    flood.get(0).release();

    assertThat(flood).filteredOn(QueueFixture::runs).isEqualTo(flood.subList(1, 3));
  }

  @Test
  void aCappedKeyBorrowsFromItsOwnBlockedOrIdleHolder() throws Refusal {
    fairly(5, Limits.NONE, 1);
    Permit holder = enter("a");
    Permit locker = enter("a");
    ((FakeClient) locker.client).mayHoldLock = true;
    ((FakeClient) locker.client).answer = WaiterLocks.Blockage.BY_THIS_WAITER;
    waitOf(locker).check();
    assertThat(runs(locker)).isTrue();

    holder.markIdle();
    locker.release();
    Permit awaited = enter("a");
    SlotWaiter wait = waitOf(awaited);
    wait.check();
    assertThat(waits(awaited)).isTrue();
    advanceMs(10_000);
    wait.check();

    assertThat(runs(awaited)).isTrue();
  }

  @Test
  void itCanBeTurnedOnAndOffWithStatementsInLine() throws Refusal {
    limit(1);
    List<Permit> flood = enter("a", 4);
    Permit first = enter("b");
    Permit second = enter("c");

    queue.setLimits(fair(1, Limits.NONE, Limits.NONE));
    flood.get(0).release();
    assertThat(runs(first)).isTrue();
    queue.setLimits(new Limits(1, Limits.NONE, Limits.NONE, false));
    first.release();

    assertThat(runs(flood.get(1))).isTrue();
    assertThat(waits(second)).isTrue();
  }

  @Test
  void keysGoWithTheirStatements() {
    limit(1);
    FairWaiterQueue line = new FairWaiterQueue(TENANT, 1);
    for (int i = 0; i < 1_000_000; i++) {
      FakeClient client = new FakeClient();
      client.key = "tenant " + i;
      Permit permit = new Permit(queue, client, client);
      line.add(permit);
      line.remove(permit);
      line.started(permit);
      line.ended(permit);
    }
    assertThat(line.keys()).isZero();
  }

  @Test
  void noOrderOfEventsBreaksALimitOrLeavesASlotIdle() {
    Random random = new Random(5);
    fairly(4, 6, 2);
    List<Permit> live = new ArrayList<>();
    for (int step = 0; step < 20_000; step++) {
      if (live.isEmpty() || random.nextInt(9) < 5) {
        try {
          live.add(enter("k" + random.nextInt(1 + random.nextInt(4))));
        } catch (Refusal full) {
          assertThat(queue.status().waiting()).isEqualTo(6);
        }
      } else {
        live.get(random.nextInt(live.size())).release();
      }
      live.removeIf(permit -> !runs(permit) && !waits(permit));
      Map<String, Long> running =
          live.stream()
              .filter(QueueFixture::runs)
              .collect(
                  Collectors.groupingBy(
                      permit -> permit.request.fairKey(TENANT), Collectors.counting()));
      int inUse = queue.status().running();
      assertThat(running.values()).allMatch(count -> count <= 2);
      assertThat(running.values().stream().mapToLong(count -> count).sum())
          .isEqualTo(inUse)
          .isLessThan(5);
      assertThat(live)
          .filteredOn(QueueFixture::waits)
          .hasSizeLessThan(7)
          .allMatch(
              waiter ->
                  inUse == 4 || running.getOrDefault(waiter.request.fairKey(TENANT), 0L) == 2);
    }
  }
}
