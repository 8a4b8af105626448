package dev.jdbcgovernor.internal.admission;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A list linked through its tickets, so that joining and leaving allocate and search nothing. */
final class PermitList {
  private @Nullable Permit first;
  private @Nullable Permit last;
  private int size;

  @Nullable Permit first() {
    return first;
  }

  int size() {
    return size;
  }

  void addFirst(Permit ticket) {
    link(null, ticket, first);
  }

  void addLast(Permit ticket) {
    link(last, ticket, null);
  }

  /** Behind all that have its priority or a higher one. */
  void addInTurn(Permit ticket) {
    Permit before = last;
    while (before != null && before.priority < ticket.priority) {
      before = before.previous;
    }
    link(before, ticket, before == null ? first : before.next);
  }

  void remove(Permit ticket) {
    join(ticket.previous, ticket.next);
    ticket.previous = null;
    ticket.next = null;
    size--;
  }

  @Nullable Permit firstThat(Predicate<Permit> test) {
    Permit ticket = first;
    while (ticket != null && !test.test(ticket)) {
      ticket = ticket.next;
    }
    return ticket;
  }

  @Nullable Permit lastThat(Predicate<Permit> test) {
    Permit ticket = last;
    while (ticket != null && !test.test(ticket)) {
      ticket = ticket.previous;
    }
    return ticket;
  }

  List<Permit> toList() {
    List<Permit> tickets = new ArrayList<>(size);
    for (Permit ticket = first; ticket != null; ticket = ticket.next) {
      tickets.add(ticket);
    }
    return tickets;
  }

  private void link(@Nullable Permit before, Permit ticket, @Nullable Permit after) {
    join(before, ticket);
    join(ticket, after);
    size++;
  }

  private void join(@Nullable Permit before, @Nullable Permit after) {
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
