package dev.jdbcgovernor.internal.offload;

import dev.jdbcgovernor.internal.admission.AdmissionQueue;
import dev.jdbcgovernor.internal.admission.Permit;
import dev.jdbcgovernor.internal.admission.PoolUsage;
import dev.jdbcgovernor.internal.admission.QueueClient;
import dev.jdbcgovernor.internal.admission.WaiterLocks;
import dev.jdbcgovernor.internal.execution.Session;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A session as the second endpoint's queue sees it. It holds nothing there, and ties up the
 * application's pool only if it waits with one of its connections.
 */
final class OffloadClient implements QueueClient, WaiterLocks {
  private final Session session;

  OffloadClient(Session session) {
    this.session = session;
  }

  @Override
  public @Nullable PoolUsage pool() {
    return session.holdsConnection() ? session.pool() : null;
  }

  @Override
  public boolean inTransaction() {
    return false;
  }

  @Override
  public boolean holdsConnection() {
    return true;
  }

  @Override
  public boolean threadIsWaiting() {
    return false;
  }

  @Override
  public WaiterLocks beginWait(AdmissionQueue queue) {
    return this;
  }

  @Override
  public boolean holdsSlot() {
    return false;
  }

  @Override
  public boolean mayHoldLock() {
    return false;
  }

  @Override
  public List<Blockage> ask(List<Permit> holders) {
    return Collections.nCopies(holders.size(), Blockage.NOT_BLOCKED);
  }

  @Override
  public boolean conflictsWith(Permit holder) {
    return false;
  }
}
