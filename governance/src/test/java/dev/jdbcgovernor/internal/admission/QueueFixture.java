package dev.jdbcgovernor.internal.admission;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;

/** A queue on a clock that the test moves. Afterwards nothing may be held or waiting. */
abstract class QueueFixture {
  private final List<Permit> permits = new ArrayList<>();
  private long now;
  AdmissionQueue queue;

  void limit(int maxConcurrency, int maxQueueSize, long timeoutMs) {
    queue =
        new AdmissionQueue(
            "reports", new Limits(maxConcurrency, maxQueueSize, timeoutMs, false), () -> now);
  }

  void limit(int maxConcurrency) {
    limit(maxConcurrency, Limits.NONE, Limits.NONE);
  }

  long now() {
    return now;
  }

  void advanceMs(long millis) {
    now += TimeUnit.MILLISECONDS.toNanos(millis);
  }

  Permit enter() throws Refusal {
    return enter(new FakeClient());
  }

  Permit enter(FakeClient client) throws Refusal {
    return enter(client.permit(queue));
  }

  Permit enter(Permit permit) throws Refusal {
    permits.add(permit);
    queue.enter(permit);
    return permit;
  }

  static SlotWaiter waitOf(Permit permit) {
    return new SlotWaiter(permit, (FakeClient) permit.client, OptionalLong.empty(), Limits.NONE);
  }

  static boolean runs(Permit permit) {
    return permit.state == Permit.State.HOLDING;
  }

  static boolean waits(Permit permit) {
    return permit.state == Permit.State.WAITING;
  }

  @AfterEach
  void nothingLeaks() {
    permits.forEach(Permit::release);
    assertThat(queue.status().running()).isZero();
    assertThat(queue.status().waiting()).isZero();
    for (Permit permit : permits) {
      if (permit.client.pool() != null) {
        assertThat(permit.client.pool().tiedUp()).isZero();
      }
    }
  }
}
