package dev.jdbcgovernor.internal.queue;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;

/** A queue on a clock that the test moves. Afterwards nothing may be held or waiting. */
abstract class QueueFixture {
  private final List<Ticket> tickets = new ArrayList<>();
  private long now;
  QueryQueue queue;

  void limit(int maxConcurrency, int maxQueueSize, long timeoutMs) {
    queue =
        new QueryQueue(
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

  Ticket enter() throws Refusal {
    return enter(new FakeClient());
  }

  Ticket enter(FakeClient client) throws Refusal {
    return enter(client.ticket(queue));
  }

  Ticket enter(Ticket ticket) throws Refusal {
    tickets.add(ticket);
    queue.enter(ticket);
    return ticket;
  }

  static Wait waitOf(Ticket ticket) {
    return new Wait(ticket, (FakeClient) ticket.client, OptionalLong.empty(), Limits.NONE);
  }

  static boolean runs(Ticket ticket) {
    return ticket.state == Ticket.State.HOLDING;
  }

  static boolean waits(Ticket ticket) {
    return ticket.state == Ticket.State.WAITING;
  }

  @AfterEach
  void nothingLeaks() {
    tickets.forEach(Ticket::release);
    assertThat(queue.status().running()).isZero();
    assertThat(queue.status().waiting()).isZero();
    for (Ticket ticket : tickets) {
      if (ticket.client.pool() != null) {
        assertThat(ticket.client.pool().tiedUp).hasValue(0);
      }
    }
  }
}
