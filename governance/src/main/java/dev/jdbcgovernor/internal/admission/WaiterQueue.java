package dev.jdbcgovernor.internal.admission;

import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Keeps a queue's waiters, and says who goes next. The queue's lock guards it. */
sealed interface WaiterQueue permits FifoWaiterQueue, FairWaiterQueue {
  int size();

  void add(Permit waiter);

  void remove(Permit waiter);

  /** Whether some waiter may take a free slot. */
  default boolean hasCandidate() {
    return size() > 0;
  }

  /** Chooses whose turn it is. The caller admits and removes that waiter. */
  @Nullable Permit choose();

  /** As {@link #choose}, for the slot of a holder that is not at work. */
  default @Nullable Permit chooseInPlaceOf(Permit holder) {
    return choose();
  }

  /** Whether the ticket may take a free slot, or else the one that {@code leaving} gives up. */
  default boolean mayStart(Permit ticket, @Nullable Permit leaving) {
    return true;
  }

  default void started(Permit holder) {}

  default void ended(Permit holder) {}

  long longestWait(long now);

  @Nullable Permit oldestThat(Predicate<Permit> test);

  /** Of the waiters that pass the test, the one with the weakest claim to stay. */
  @Nullable Permit firstToGo(Predicate<Permit> test);

  /** The waiter that must leave a full line for this newcomer, if any. */
  default @Nullable Permit displacedBy(Permit newcomer) {
    return null;
  }

  List<Permit> toList();
}
