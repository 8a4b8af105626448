package dev.jdbcgovernor.internal.admission;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One request for a slot of one queue, from its arrival until it is released. It is used once.
 *
 * <p>Permits that share a slot through loans form a chain of {@code lender} and {@code borrower}.
 * Only the end of a chain may lend, and the slot is free when the chain is empty.
 */
public final class Permit {
  enum State {
    /** The queue's state does not list it. It may have a slot from the {@link FastPath}. */
    NEW,
    WAITING,
    HOLDING,
    DONE
  }

  final AdmissionQueue queue;
  final QueueClient client;
  final PermitRequest request;
  final int priority;

  /** The last thread that worked with the slot. A stale read only delays a loan. */
  Thread thread = Thread.currentThread();

  /** Counts the starts and ends of driver calls, which spares a clock read. It is odd when idle. */
  private volatile int activity;

  /** Its place in the {@link FastPath}. */
  int cell;

  /** Only the waiting thread uses it. */
  long waitedNanos;

  // The queue's state owns the other fields, and changes them under the queue's lock.
  volatile State state = State.NEW;
  @Nullable Refusal refusal;
  @Nullable Permit previous;
  @Nullable Permit next;
  @Nullable Permit lender;
  @Nullable Permit borrower;

  /** The pool in whose usage it is counted. */
  @Nullable PoolUsage tiesUp;

  /** Waits in its queue were already long when it arrived. */
  boolean behindLongWaits;

  /** It goes ahead of ordinary waiters. */
  boolean urgent;

  /** It runs only because the queue observes. */
  boolean pastLimit;

  /** It waits without a connection, and must borrow one when it has its slot. */
  boolean withoutConnection;

  /** It replaces a permit that lost its slot while it waited for the pool. */
  boolean resumed;

  boolean hasLentWhileIdle;
  boolean hasLentToItself;

  /** The database has last said that it is blocked. */
  boolean seenBlocked;

  /** It has lent after a delay while it was blocked, so the next borrower need not wait as long. */
  boolean lendsAtOnce;

  /** The driver call in which it was blocked when it lent, or -1. */
  private int blockedCall = -1;

  /** For a waiter, when it arrived. For a holder, when {@code seenActivity} was first seen. */
  long since;

  private int seenActivity = -1;

  public Permit(AdmissionQueue queue, QueueClient client, PermitRequest request) {
    this(queue, client, request, 0);
  }

  /** Makes a permit that goes ahead of those with a lower priority. */
  public Permit(AdmissionQueue queue, QueueClient client, PermitRequest request, int priority) {
    this.queue = queue;
    this.client = client;
    this.request = request;
    this.priority = priority;
  }

  public AdmissionQueue queue() {
    return queue;
  }

  public PermitRequest request() {
    return request;
  }

  /** Notes that the holder is inside a driver call. A new permit counts as working. */
  public void markWorking() {
    thread = Thread.currentThread();
    activity = (activity + 1) & ~1;
  }

  /** Notes that the holder keeps its slot, but is back in the application's code. */
  public void markIdle() {
    activity = (activity + 1) | 1;
  }

  /** Gives up the slot, or the place among the waiters. Any thread may call it, also twice. */
  public void release() {
    queue.release(this);
  }

  /** Ends the wait, or one that is about to begin, and says whether there was one. */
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

  /** How long it was among the waiters. It is zero if a slot was free. */
  public long waitedNanos() {
    return waitedNanos;
  }

  /** Whether it would have waited or been refused, if the queue did not only observe. */
  public boolean isPastLimit() {
    return pastLimit;
  }

  /** Whether it was admitted on the slot of another holder, which still has that slot. */
  public boolean isOnLoan() {
    return lender != null;
  }

  /** The permits that share its slot in this JVM, from the first lender to the last borrower. */
  List<Permit> chain() {
    Permit first = this;
    while (first.lender != null) {
      first = first.lender;
    }
    List<Permit> chain = new ArrayList<>();
    for (Permit each = first; each != null; each = each.borrower) {
      chain.add(each);
    }
    return chain;
  }

  boolean isScope() {
    return request.digest() == null;
  }

  /** Whether it is a scope, or has its slot together with one. */
  boolean sharesSlotWithScope() {
    return chain().stream().anyMatch(Permit::isScope);
  }

  void noteLoan(LoanReason reason) {
    blockedCall = reason == LoanReason.LOCK || reason == LoanReason.LAST_RESORT ? activity : -1;
  }

  /** Whether it has lent because it was blocked, and is still inside that driver call. */
  boolean isStillBlocked() {
    return borrower != null && activity == blockedCall && !isIdle();
  }

  boolean isIdle() {
    return (activity & 1) == 1;
  }

  /** For how long, at least, the holder has neither started nor ended a driver call. */
  long unchangedFor(long now) {
    int current = activity;
    if (current != seenActivity) {
      seenActivity = current;
      since = now;
    }
    return now - since;
  }
}
