package dev.jdbcgovernor.internal.queue;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A list linked through its tickets, so that joining and leaving allocate and search nothing. */
final class TicketList {
  private @Nullable Ticket first;
  private @Nullable Ticket last;
  private int size;

  @Nullable Ticket first() {
    return first;
  }

  int size() {
    return size;
  }

  void addFirst(Ticket ticket) {
    link(null, ticket, first);
  }

  void addLast(Ticket ticket) {
    link(last, ticket, null);
  }

  /** Behind all that have its priority or a higher one. */
  void addInTurn(Ticket ticket) {
    Ticket before = last;
    while (before != null && before.priority < ticket.priority) {
      before = before.previous;
    }
    link(before, ticket, before == null ? first : before.next);
  }

  void remove(Ticket ticket) {
    join(ticket.previous, ticket.next);
    ticket.previous = null;
    ticket.next = null;
    size--;
  }

  @Nullable Ticket firstThat(Predicate<Ticket> test) {
    Ticket ticket = first;
    while (ticket != null && !test.test(ticket)) {
      ticket = ticket.next;
    }
    return ticket;
  }

  @Nullable Ticket lastThat(Predicate<Ticket> test) {
    Ticket ticket = last;
    while (ticket != null && !test.test(ticket)) {
      ticket = ticket.previous;
    }
    return ticket;
  }

  List<Ticket> toList() {
    List<Ticket> tickets = new ArrayList<>(size);
    for (Ticket ticket = first; ticket != null; ticket = ticket.next) {
      tickets.add(ticket);
    }
    return tickets;
  }

  private void link(@Nullable Ticket before, Ticket ticket, @Nullable Ticket after) {
    join(before, ticket);
    join(ticket, after);
    size++;
  }

  private void join(@Nullable Ticket before, @Nullable Ticket after) {
    if (before == null) {
      first = after;
    } else {
      before.next = after;
    }
    if (after == null) {
      last = before;
    } else {
      after.previous = before;
    }
  }
}
