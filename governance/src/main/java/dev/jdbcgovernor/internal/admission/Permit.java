package dev.jdbcgovernor.internal.admission;

import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * One statement's claim on one queue, from its arrival until it is released. It is used once.
 *
 * <p>Tickets that share a slot through loans form a chain of {@code lender} and {@code borrower}.
 * Only the end of a chain may lend, and the slot is free when the chain is empty.
 */
public final class Permit {
  enum State {
    NEW,
    WAITING,
    HOLDING,
    DONE
  }

  private static final AtomicIntegerFieldUpdater<Permit> BEAT =
      AtomicIntegerFieldUpdater.newUpdater(Permit.class, "beat");

  final AdmissionQueue queue;
  final QueueClient client;
  final PermitRequest request;
  final int priority;

  volatile State state = State.NEW;

  /** The slot that its thread holds for a whole scope, which is at work whenever this is. */
  @Nullable Permit enclosing;

  /** Runs on that slot, unknown to any queue. */
  private boolean riding;

  /** Of a scope, the ticket that last worked within it. */
  private volatile @Nullable Permit worker;

  /**
   * Counts entries to and exits from driver calls: odd inside one. It spares a clock read a row.
   */
  private volatile int beat = 1;

  /** The last thread that worked on it. A stale read only delays a loan. */
  Thread thread = Thread.currentThread();

  // The queue's lock guards the rest.
  @Nullable Permit previous;
  @Nullable Permit next;
  @Nullable Permit lender;
  @Nullable Permit borrower;
  @Nullable Refusal refusal;
  boolean urgent;
  boolean tied;
  boolean hasLentWhileResting;

  /** Runs only because the queue observes. */
  boolean pastLimit;

  /** Was found blocked after a long wait, and need not be waited for as long again. */
  volatile boolean longBlocked;

  /** Has no connection yet, and will ask the pool for one once admitted. */
  boolean connecting;

  /** Had its turn, and gave its slot away while it waited for the pool. */
  boolean resumed;

  /** When it joined the line; for a holder, when {@code seenBeat} was first seen. */
  long since;

  int seenBeat;

  public Permit(AdmissionQueue queue, QueueClient client, PermitRequest request) {
    this(queue, client, request, 0);
  }

  /** Makes a ticket that goes ahead of those with a lower priority. */
  public Permit(AdmissionQueue queue, QueueClient client, PermitRequest request, int priority) {
    this.priority = priority;
    this.queue = queue;
    this.client = client;
    this.request = request;
    this.connecting = !client.holdsConnection();
  }

  /** Makes a ticket for a statement that runs on this slot. It is admitted already. */
  public Permit rider(QueueClient ofStatement, PermitRequest statement) {
    Permit rider = new Permit(queue, ofStatement, statement).within(this);
    rider.riding = true;
    rider.state = State.HOLDING;
    return rider;
  }

  /** Returns this ticket, whose work now counts as that of the other too. */
  public Permit within(@Nullable Permit scope) {
    enclosing = scope;
    return this;
  }

  public boolean isRiding() {
    return riding;
  }

  /** This ticket, or for a scope that of its latest statement. */
  public Permit atWork() {
    Permit inner = worker;
    return inner == null ? this : inner.atWork();
  }

  public PermitRequest request() {
    return request;
  }

  public AdmissionQueue queue() {
    return queue;
  }

  /** Notes that the holder is inside a driver call. A ticket starts out so. */
  public void work() {
    thread = Thread.currentThread();
    BEAT.lazySet(this, beat | 1);
    if (enclosing != null) {
      if (enclosing.worker != this) {
        enclosing.worker = this;
      }
      enclosing.work();
    }
  }

  /** Notes that the holder keeps its slot, but is back in the application's code. */
  public void rest() {
    BEAT.lazySet(this, (beat | 1) + 1);
    if (enclosing != null) {
      enclosing.rest();
    }
  }

  /** Gives up the slot or the place in line. Safe to repeat, and from any thread. */
  public void release() {
    if (enclosing != null) {
      enclosing.rest();
    }
    if (riding) {
      state = State.DONE;
    } else if (state != State.DONE) {
      queue.release(this);
    }
  }

  /** Ends the wait, if there is one, and says whether there was. */
  public boolean cancel() {
    return queue.refuse(this, Refusal.Reason.CANCELLED, 0);
  }

  /** As {@link #cancel}, for an operator who clears the queue. */
  public boolean clear() {
    return queue.refuse(this, Refusal.Reason.CLEARED, 0);
  }

  /** Ends the wait so that the statement is classified again. */
  public void reclassify() {
    queue.refuse(this, Refusal.Reason.RECLASSIFIED, 0);
  }

  /** Whether it was admitted on another's slot, which that one still has. */
  public boolean isOnLoan() {
    return lender != null;
  }

  /** Whether the holder is between driver calls. */
  public boolean isResting() {
    return (beat & 1) == 0;
  }

  /** For how long, at least, the holder has neither entered nor left a driver call. */
  long unchangedFor(long now) {
    int current = beat;
    if (current != seenBeat) {
      seenBeat = current;
      since = now;
    }
    return now - since;
  }
}
