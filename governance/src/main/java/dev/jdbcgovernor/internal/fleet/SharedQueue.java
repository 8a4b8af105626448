package dev.jdbcgovernor.internal.fleet;

import java.util.Map;

/**
 * One queue's slots, waiters and rate, counted over the whole fleet. A member makes claims, which
 * are numbered requests for a slot. A claim waits, or has a slot, until the member drops it.
 *
 * <p>No method blocks or calls the {@link Owner}. Calls take effect in order, and answers come
 * later.
 */
public interface SharedQueue {

  /** This member's limits, by which its own claims are judged. Each may be -1, for none. */
  record Quota(int maxConcurrency, int maxQueueSize, double ratePerSecond) {}

  /** The member's side. Answers can come out of order, and for claims that it has dropped. */
  interface Owner {
    /** The fleet may have forgotten everything: {@link #restart}, and claim it all again. */
    void joined(SharedQueue queue);

    /** No answer will come until it has joined again. */
    void fellBack(SharedQueue queue, int members);

    void granted(long claim);

    /** The claim has the use of another's slot, for the reason that the lender gave. */
    void borrowed(long claim, String kind);

    void queued(long claim);

    /** The queue is full, and the claim no longer exists. */
    void refused(long claim);

    /**
     * The claim's slot is no longer lent.
     *
     * @param used false if the loan was never made
     */
    void returned(long claim, boolean used);

    /**
     * Tells how the fleet's queue stands, now and then while this member has a waiting claim.
     *
     * @param moves changes whenever a waiter is admitted
     */
    void counted(int running, int waiting, long moves);

    /** The only call that may block. The keys name the borrowers, for {@link #lend}. */
    void considerLoanRequests(Map<String, LoanRequest> requests);

    boolean hasWaitingClaims();
  }

  /** For {@link #lend}: the next waiter, whichever it is. */
  String NEXT = "";

  /** Drops all of this member's claims, and sets its quota. The first call after a join. */
  void restart(Quota quota);

  /** Makes a claim, which is granted, queued or refused. */
  void ask(long claim, boolean urgent);

  /** Makes a claim for a statement that is already waiting, even if the queue is full. */
  void enqueue(long claim, boolean urgent, long waitedNanos);

  /** Makes a claim for a statement that is running, even if no slot is free. */
  void hold(long claim);

  /** Ends a claim. If its slot is lent, the borrower keeps the slot. */
  void drop(long claim);

  /** Returns the rate's token that a granted claim did not use. */
  void refund();

  void requestLoan(long claim, LoanRequest request);

  /** The name by which one of its own claims can borrow. */
  String nameOf(long claim);

  /** Lends a claim's slot, if the borrower is still waiting and the rate allows. */
  void lend(long claim, String borrower, String kind);

  /** Makes these calls take effect as one, with no other member's between them. */
  void together(Runnable calls);

  /** Drops all of this member's claims, and its quota. */
  void leave();

  /** Tells the owner nothing more. */
  void close();
}
