package dev.jdbcgovernor.internal.redis;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.jdbcgovernor.internal.concurrent.Worker;
import dev.jdbcgovernor.internal.fleet.LoanRequest;
import dev.jdbcgovernor.internal.fleet.SharedQueue.Owner;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Holds other members' loan requests until the queue's owner considers them. The owner may have to
 * ask the database, so it is called on a separate thread, with all the requests that have arrived
 * meanwhile.
 */
final class PendingLoanRequests implements AutoCloseable {
  /** The limit is for each queue. A waiter whose request is dropped sends it again. */
  private static final int MAX_PENDING = 1000;

  private final Worker worker = Worker.forApplicationCode("jdbc-governor-fleet-loans");

  @GuardedBy("this")
  private final Map<Owner, Map<String, LoanRequest>> pending = new HashMap<>();

  synchronized void add(Owner owner, String borrower, LoanRequest request) {
    Map<String, LoanRequest> batch = pending.get(owner);
    if (batch == null) {
      batch = new LinkedHashMap<>();
      pending.put(owner, batch);
      worker.schedule(() -> owner.considerLoanRequests(take(owner)), Duration.ZERO);
    }
    if (batch.size() < MAX_PENDING) {
      batch.put(borrower, request);
    }
  }

  private synchronized Map<String, LoanRequest> take(Owner owner) {
    Map<String, LoanRequest> batch = pending.remove(owner);
    return batch == null ? Map.of() : batch;
  }

  @Override
  public void close() {
    worker.stop();
  }
}
