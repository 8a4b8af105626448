package dev.jdbcgovernor.internal.admission;

import dev.jdbcgovernor.internal.fleet.LoanRequest;
import dev.jdbcgovernor.internal.fleet.SharedQueue;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One queue's end of its fleet. It has no state: it takes the queue's lock for each of the fleet's
 * calls, and passes the call to the queue's {@link DistributedSlots}.
 */
final class FleetQueue implements SharedQueue.Owner {
  private final AdmissionQueue queue;
  private final RemoteWaiters remoteWaiters;

  FleetQueue(AdmissionQueue queue, RemoteWaiters remoteWaiters) {
    this.queue = queue;
    this.remoteWaiters = remoteWaiters;
  }

  @Override
  public void joined(SharedQueue shared) {
    report(new FleetStatus(this, shared, true, 1));
  }

  @Override
  public void fellBack(SharedQueue shared, int members) {
    report(new FleetStatus(this, shared, false, members));
  }

  @Override
  public void granted(long claim) {
    withSlots(slots -> slots.granted(claim));
  }

  @Override
  public void borrowed(long claim, String reason) {
    withSlots(slots -> slots.borrowed(claim, LoanReason.valueOf(reason)));
  }

  @Override
  public void queued(long claim) {
    withSlots(slots -> slots.queued(claim));
  }

  @Override
  public void refused(long claim) {
    withSlots(slots -> slots.refused(claim));
  }

  @Override
  public void returned(long claim, boolean used) {
    withSlots(slots -> slots.returned(claim, used));
  }

  @Override
  public void counted(int running, int waiting, long moves) {
    withSlots(slots -> slots.counted(running, waiting, moves));
  }

  @Override
  public boolean hasWaitingClaims() {
    return queue.compute(
        state -> state.source() instanceof DistributedSlots slots && slots.hasWaitingClaims());
  }

  /** Only a holder's own JVM knows whether the holder is at work, so that JVM decides the loan. */
  @Override
  public void considerLoanRequests(Map<String, LoanRequest> requests) {
    Iterator<WaiterLocks> locks = remoteWaiters.of(List.copyOf(requests.values())).iterator();
    requests.forEach(
        (name, request) ->
            LoanPolicy.seekLoan(queue, new RemoteBorrower(name, request, locks.next()), true));
  }

  private void report(FleetStatus status) {
    queue.update(
        state -> {
          FleetStatus current = state.fleet();
          if (current != null && current.member() == this) {
            state.setFleet(status);
          } else {
            status.close();
          }
        });
  }

  private void withSlots(Consumer<DistributedSlots> step) {
    queue.update(
        state -> {
          if (state.source() instanceof DistributedSlots slots) {
            step.accept(slots);
          }
        });
  }

  /** A waiter in another JVM. The fleet makes the loan, if that waiter still waits. */
  private record RemoteBorrower(String name, LoanRequest request, WaiterLocks locks)
      implements LoanPolicy.Borrower {
    @Override
    public long stalledFor(QueueState state) {
      return request.stalledNanos();
    }

    @Override
    public @Nullable String digest() {
      return request.digest();
    }

    @Override
    public boolean borrow(QueueState state, Permit holder, LoanReason reason) {
      return state.source() instanceof DistributedSlots slots && slots.offer(holder, name, reason);
    }

    /** The holder's pool may be full of statements that wait for this waiter's lock. */
    @Override
    public boolean lendToWaiterWithConnection(QueueState state, Permit holder) {
      return locks.mayBlockHolder() && borrow(state, holder, LoanReason.POOL);
    }
  }
}
