package dev.jdbcgovernor.internal.redis;

import dev.jdbcgovernor.internal.concurrent.Worker;
import dev.jdbcgovernor.internal.fleet.LoanRequest;
import dev.jdbcgovernor.internal.fleet.SharedQueue.Owner;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Other members' pleas, until their queue's owner considers them. That can mean asking the
 * database, so it has a thread of its own, and gets all that have gathered meanwhile at once.
 */
final class Pleas implements AutoCloseable {
  /** For each queue. A waiter whose plea is dropped pleads again. */
  private static final int MAX_PENDING = 1000;

  private final Worker worker = Worker.forApplicationCode("jdbc-governor-fleet-loans");
  private final Map<Owner, Map<String, LoanRequest>> pending = new HashMap<>();

  synchronized void add(Owner owner, String borrower, LoanRequest plea) {
    Map<String, LoanRequest> gathered = pending.get(owner);
    if (gathered == null) {
      gathered = new LinkedHashMap<>();
      pending.put(owner, gathered);
      worker.schedule(() -> owner.consider(take(owner)), Duration.ZERO);
    }
    if (gathered.size() < MAX_PENDING) {
      gathered.put(borrower, plea);
    }
  }

  private synchronized Map<String, LoanRequest> take(Owner owner) {
    Map<String, LoanRequest> gathered = pending.remove(owner);
    return gathered == null ? Map.of() : gathered;
  }

  @Override
  public void close() {
    worker.stop();
  }
}
