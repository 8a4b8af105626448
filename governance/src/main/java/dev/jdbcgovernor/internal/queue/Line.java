package dev.jdbcgovernor.internal.queue;

import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Keeps a queue's waiters, and says who goes next. The queue's lock guards it. */
sealed interface Line permits ArrivalLine, FairLine {
  int size();

  void add(Ticket waiter);

  void remove(Ticket waiter);

  /** Whether some waiter may take a free slot. */
  default boolean hasCandidate() {
    return size() > 0;
  }

  /** Chooses whose turn it is. The caller admits and removes that waiter. */
  @Nullable Ticket choose();

  /** As {@link #choose}, for the slot of a holder that is not at work. */
  default @Nullable Ticket chooseInPlaceOf(Ticket holder) {
    return choose();
  }

  /** Whether the ticket may take a free slot, or else the one that {@code leaving} gives up. */
  default boolean mayStart(Ticket ticket, @Nullable Ticket leaving) {
    return true;
  }

  default void started(Ticket holder) {}

  default void ended(Ticket holder) {}

  long longestWait(long now);

  @Nullable Ticket oldestThat(Predicate<Ticket> test);

  /** Of the waiters that pass the test, the one with the weakest claim to stay. */
  @Nullable Ticket firstToGo(Predicate<Ticket> test);

  /** The waiter that must leave a full line for this newcomer, if any. */
  default @Nullable Ticket displacedBy(Ticket newcomer) {
    return null;
  }

  List<Ticket> toList();
}
