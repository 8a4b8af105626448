package dev.jdbcgovernor.internal.admission;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * First come, first served within a priority, except that a waiter inside a transaction goes ahead:
 * it holds a connection, and maybe locks that others wait for.
 */
final class FifoWaiterQueue implements WaiterQueue {
  /** How often the oldest ordinary waiter is passed before its turn comes regardless. */
  static final int MAX_OVERTAKES = 4;

  private final PermitList urgent = new PermitList();
  private final PermitList ordinary = new PermitList();
  private int overtakes;

  @Override
  public int size() {
    return urgent.size() + ordinary.size();
  }

  @Override
  public void add(Permit waiter) {
    waiter.urgent = waiter.resumed || waiter.client.inTransaction();
    if (waiter.resumed) {
      urgent.addFirst(waiter);
    } else {
      listOf(waiter).addInTurn(waiter);
    }
  }

  @Override
  public void remove(Permit waiter) {
    if (waiter == ordinary.first()) {
      overtakes = 0;
    }
    listOf(waiter).remove(waiter);
  }

  @Override
  public @Nullable Permit choose() {
    Permit inTransaction = urgent.first();
    Permit outside = ordinary.first();
    if (inTransaction == null || outside == null) {
      return inTransaction == null ? outside : inTransaction;
    }
    if (inTransaction == older(inTransaction, outside)) {
      return inTransaction;
    }
    return overtakes++ < MAX_OVERTAKES ? inTransaction : outside;
  }

  @Override
  public long longestWait(long now) {
    Permit oldest = older(urgent.first(), ordinary.first());
    return oldest == null ? 0 : now - oldest.since;
  }

  @Override
  public @Nullable Permit oldestThat(Predicate<Permit> test) {
    return older(urgent.firstThat(test), ordinary.firstThat(test));
  }

  @Override
  public @Nullable Permit firstToRefuse(Predicate<Permit> test) {
    Permit one = urgent.lastThat(test);
    Permit other = ordinary.lastThat(test);
    if (one == null || other == null) {
      return one == null ? other : one;
    }
    return older(one, other) == one ? other : one;
  }

  @Override
  public List<Permit> toList() {
    return Stream.concat(urgent.toList().stream(), ordinary.toList().stream()).toList();
  }

  private PermitList listOf(Permit waiter) {
    return waiter.urgent ? urgent : ordinary;
  }

  private static @Nullable Permit older(@Nullable Permit one, @Nullable Permit other) {
    if (one == null || other == null) {
      return one == null ? other : one;
    }
    return one.since - other.since <= 0 ? one : other;
  }
}
