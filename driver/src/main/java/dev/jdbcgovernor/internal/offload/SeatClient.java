package dev.jdbcgovernor.internal.offload;

import dev.jdbcgovernor.internal.queue.Client;
import dev.jdbcgovernor.internal.queue.Holdings;
import dev.jdbcgovernor.internal.queue.PoolShare;
import dev.jdbcgovernor.internal.queue.QueryQueue;
import dev.jdbcgovernor.internal.queue.Ticket;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A session as the second endpoint's queue sees it. It holds nothing there, and ties up the
 * application's pool only if it waits with one of its connections.
 */
final class SeatClient extends Client implements Holdings {

  SeatClient(@Nullable PoolShare tiedUp) {
    super(tiedUp);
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
  public Holdings beginWait(QueryQueue queue) {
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
  public List<Blockage> ask(List<Ticket> holders) {
    return Collections.nCopies(holders.size(), Blockage.NOT_BLOCKED);
  }

  @Override
  public boolean conflictsWith(Ticket holder) {
    return false;
  }
}
