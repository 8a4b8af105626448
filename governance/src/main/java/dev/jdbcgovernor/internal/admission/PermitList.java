package dev.jdbcgovernor.internal.admission;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A list linked through its permits, so that joining and leaving allocate and search nothing. */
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

  void addFirst(Permit permit) {
    link(null, permit, first);
  }

  void addLast(Permit permit) {
    link(last, permit, null);
  }

  /** Behind all that have its priority or a higher one. */
  void addInTurn(Permit permit) {
    Permit before = last;
    while (before != null && before.priority < permit.priority) {
      before = before.previous;
    }
    link(before, permit, before == null ? first : before.next);
  }

  void remove(Permit permit) {
    join(permit.previous, permit.next);
    permit.previous = null;
    permit.next = null;
    size--;
  }

  @Nullable Permit firstThat(Predicate<Permit> test) {
    Permit permit = first;
    while (permit != null && !test.test(permit)) {
      permit = permit.next;
    }
    return permit;
  }

  @Nullable Permit lastThat(Predicate<Permit> test) {
    Permit permit = last;
    while (permit != null && !test.test(permit)) {
      permit = permit.previous;
    }
    return permit;
  }

  List<Permit> toList() {
    List<Permit> permits = new ArrayList<>(size);
    for (Permit permit = first; permit != null; permit = permit.next) {
      permits.add(permit);
    }
    return permits;
  }

  private void link(@Nullable Permit before, Permit permit, @Nullable Permit after) {
    join(before, permit);
    join(permit, after);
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
