package dev.jdbcgovernor.internal.admission;

import dev.jdbcgovernor.internal.rules.FairBy;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Keeps a queue's waiters, and says who goes next. Its {@link QueueState} owns it. */
sealed interface WaiterQueue permits FifoWaiterQueue, FairWaiterQueue {
  static WaiterQueue of(Limits limits) {
    FairBy fairBy = limits.fairBy();
    return fairBy == null ? new FifoWaiterQueue() : new FairWaiterQueue(fairBy, limits.maxPerKey());
  }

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

  /** Whether the permit may take a free slot, or else the one that {@code leaving} gives up. */
  default boolean mayStart(Permit permit, @Nullable Permit leaving) {
    return true;
  }

  default void started(Permit holder) {}

  default void ended(Permit holder) {}

  long longestWait(long now);

  @Nullable Permit oldestThat(Predicate<Permit> test);

  /** Of the waiters that pass the test, the one that has the least right to stay. */
  @Nullable Permit firstToRefuse(Predicate<Permit> test);

  /** The waiter that must leave a full queue for this newcomer, if there is one. */
  default @Nullable Permit displacedBy(Permit newcomer) {
    return null;
  }

  List<Permit> toList();

  /**
   * Moves all waiters, oldest first, to a queue that orders them by other rules, and returns it.
   */
  default WaiterQueue moveTo(WaiterQueue next, List<Permit> holders) {
    List<Permit> waiters = new ArrayList<>(toList());
    waiters.sort((one, other) -> Long.signum(one.since - other.since));
    waiters.forEach(this::remove);
    holders.forEach(next::started);
    waiters.forEach(next::add);
    return next;
  }
}
