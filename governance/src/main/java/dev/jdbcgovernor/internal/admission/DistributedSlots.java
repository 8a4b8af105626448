package dev.jdbcgovernor.internal.admission;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.admission.Claims.Claim;
import dev.jdbcgovernor.internal.admission.Permit.State;
import dev.jdbcgovernor.internal.fleet.LoanRequest;
import dev.jdbcgovernor.internal.fleet.SharedQueue;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The slots that a queue gets from its fleet. The fleet answers later, so every newcomer first
 * becomes a waiter. After each step:
 *
 * <ul>
 *   <li>The first permit of each chain of holders has a granted claim.
 *   <li>Each waiter has a claim that waits in the fleet, or it is {@code heldLocally}: a limit of
 *       this JVM holds it back, so that it could not use a slot.
 * </ul>
 *
 * <p>The fleet says when this JVM may run a statement, and the {@link WaiterQueue} says which one.
 * If that is not the claim's own waiter, the two swap claims. So fairness needs no copy in Redis.
 */
final class DistributedSlots implements SlotSource {
  /** Puts a permit that has already had its turn at the front. */
  private static final long RESUMED_SENIORITY = TimeUnit.DAYS.toNanos(1);

  /**
   * There may be thousands of waiters that hold no lock or slot, and one request serves them all.
   */
  private static final long GENERAL_REQUEST_PAUSE = TimeUnit.MILLISECONDS.toNanos(100);

  /** Before this, a waiter's last request for a loan is probably still on its way. */
  private static final long ANSWER_TIME = TimeUnit.MILLISECONDS.toNanos(1);

  private final QueueState state;
  private final SlotCounter slots;
  private final FleetStatus status;
  private final SharedQueue fleet;
  private final Limits limits;
  private final Claims claims = new Claims();
  private final Set<Permit> heldLocally = new LinkedHashSet<>();
  private int waitingClaims;
  private long lastGeneralRequest;

  // What the fleet last reported.
  private int fleetRunning;
  private int fleetWaiting;
  private long fleetMoves;

  DistributedSlots(QueueState state, SlotCounter slots, FleetStatus status, Limits limits) {
    this.state = state;
    this.slots = slots;
    this.status = status;
    this.fleet = requireNonNull(status.shared());
    this.limits = limits;
    this.lastGeneralRequest = state.now();
  }

  @SuppressWarnings(
      "ReferenceEquality") // After each join, the fleet must be told everything again.
  boolean isFor(FleetStatus currentStatus, Limits currentLimits) {
    return status == currentStatus && limits.equals(currentLimits);
  }

  @Override
  public boolean tryTake(Permit newcomer) {
    return false;
  }

  @Override
  public void request(Permit newcomer) {
    state.addWaiter(newcomer);
    if (newcomer.resumed || state.waiters().mayStart(newcomer, null)) {
      ask(newcomer);
    } else {
      heldLocally.add(newcomer);
      state.checkRoomFor(newcomer);
    }
  }

  @Override
  public void admitWaiters() {
    if (!heldLocally.isEmpty() && canUseSlot()) {
      claimOf(heldLocally.iterator().next());
    }
  }

  /** Only the fleet knows whether its rate allows a loan, and it answers later. */
  @Override
  public boolean approveLoan(Permit holder, Permit borrower, LoanReason reason) {
    if (limits.ratePerSecond() == Limits.NONE) {
      return true;
    }
    offer(holder, fleet.nameOf(claimOf(borrower).number), reason);
    return false;
  }

  /** The fleet does not know the waiters that are held locally, and the holder may wait for one. */
  @Override
  public boolean lendToNextWaiter(Permit holder) {
    Permit next = heldLocally.isEmpty() ? null : LoanPolicy.nextBorrower(state, holder);
    return next == null
        ? !holder.sharesSlotWithScope() && offer(holder, SharedQueue.NEXT, LoanReason.IDLE)
        : state.lend(holder, next, LoanReason.IDLE) || hasOffered(holder);
  }

  /** Tells the fleet all that this queue has, in place of whatever the fleet knew of it. */
  @Override
  public void takeOver(List<Permit> unanswered) {
    Set<Permit> newcomers = new LinkedHashSet<>(unanswered);
    fleet.together(
        () -> {
          fleet.restart(
              new SharedQueue.Quota(
                  limits.maxConcurrency(), limits.maxQueueSize(), limits.ratePerSecond()));
          state.holders().forEach(this::started);
          for (Permit waiter : state.waiters().toList()) {
            if (!newcomers.contains(waiter)) {
              claimOf(waiter);
            }
          }
          newcomers.forEach(this::ask);
        });
  }

  void leave() {
    fleet.leave();
  }

  @Override
  public void withdrawn(Permit waiter) {
    dropClaimOf(waiter);
    admitWaiters();
  }

  @Override
  public void started(Permit holder) {
    Claim claim = claims.of(holder);
    if (claim != null && claim.granted) {
      return;
    }
    dropClaimOf(holder);
    if (holder.lender == null) {
      claim = claims.create(holder);
      claim.granted = true;
      claim.answered = true;
      fleet.hold(claim.number);
    }
  }

  @Override
  public void ended(Permit holder, @Nullable Permit successor) {
    Claim claim = requireNonNull(claims.of(holder));
    if (successor != null) {
      claims.swap(claim, successor);
    } else {
      claims.remove(claim);
      fleet.drop(claim.number);
    }
  }

  @Override
  public boolean owesAnswer(Permit waiter) {
    Claim claim = claims.of(waiter);
    return claim != null && !claim.answered;
  }

  @Override
  public boolean hasOffered(Permit holder) {
    return claims.behind(holder).offered;
  }

  @Override
  public boolean sharesWithOtherMember(Permit holder) {
    Claim claim = claims.behind(holder);
    return claim.guessed || claim.offered;
  }

  @Override
  public void requestLoan(Permit waiter, WaiterLocks locks) {
    if (waiter.state != State.WAITING || !state.waiters().mayStart(waiter, null)) {
      return;
    }
    long now = state.now();
    if (!locks.mayBlockHolder()) {
      if (!canUseSlot()
          || now - waiter.since < GENERAL_REQUEST_PAUSE
          || now - lastGeneralRequest < GENERAL_REQUEST_PAUSE) {
        return;
      }
      lastGeneralRequest = now;
    }
    Claim claim = claimOf(waiter);
    if (now - claim.nextLoanRequest >= 0) {
      claim.nextLoanRequest = now + ANSWER_TIME;
      fleet.requestLoan(
          claim.number,
          new LoanRequest(
              state.stalledFor(),
              locks.holdsSlot(),
              locks.mayHoldLock(),
              waiter.request.digest(),
              locks.lockers()));
    }
  }

  @Override
  public String describe() {
    return "; in the fleet, running " + fleetRunning + ", waiting " + fleetWaiting;
  }

  /** Offers a holder's slot through the fleet, unless the holder has ended or has lent it. */
  boolean offer(Permit holder, String borrower, LoanReason reason) {
    if (!state.canLend(holder)) {
      return false;
    }
    Claim claim = claims.behind(holder);
    claim.offered = true;
    fleet.lend(claim.number, borrower, reason.name());
    return true;
  }

  boolean hasWaitingClaims() {
    return waitingClaims > 0;
  }

  // The fleet's answers follow. SharedQueue.Owner says what each means.

  void granted(long number) {
    Claim claim = claims.numbered(number);
    if (claim != null && claim.granted) {
      // Its lender has ended.
      claim.guessed = false;
    } else if (claim != null && canUseSlot()) {
      admitOn(claim, requireNonNull(state.waiters().choose()));
    } else if (claim != null) {
      Permit waiter = claim.permit;
      dropClaimOf(waiter);
      fleet.refund();
      heldLocally.add(waiter);
      if (!claim.answered) {
        state.checkRoomFor(waiter);
      }
    }
  }

  void borrowed(long number, LoanReason reason) {
    Claim claim = waitingClaim(number);
    if (claim != null) {
      state.counters().count(reason);
      claim.guessed = reason == LoanReason.IDLE;
      admitOn(claim, claim.permit);
    }
  }

  void queued(long number) {
    Claim claim = waitingClaim(number);
    if (claim != null) {
      claim.answered = true;
      LoanPolicy.lendOwnSlot(state, claim.permit);
      state.wake(claim.permit);
    }
  }

  void refused(long number) {
    Claim claim = waitingClaim(number);
    if (claim == null) {
      return;
    }
    Permit asker = claim.permit;
    Permit newest = state.waiters().firstToRefuse(waiter -> !waiter.resumed);
    if (newest == null || LoanPolicy.ownHolderOf(state, asker) != null) {
      forget(claim);
      claimOf(asker);
      LoanPolicy.lendOwnSlot(state, asker);
    } else {
      swap(claim, newest);
      forget(claim);
      state.refuse(newest, Refusal.Reason.QUEUE_FULL, 0);
    }
  }

  /** A slot that is still idle goes straight to the next waiter. */
  void returned(long number, boolean used) {
    Claim claim = claims.numbered(number);
    if (claim == null) {
      return;
    }
    claim.offered = false;
    List<Permit> chain = claim.permit.chain();
    if (used) {
      LoanPolicy.lendIfLongIdle(state, chain.get(chain.size() - 1));
    }
  }

  void counted(int running, int waiting, long moves) {
    fleetRunning = running;
    fleetWaiting = waiting;
    if (fleetMoves != moves) {
      fleetMoves = moves;
      state.noteProgress();
    }
  }

  /** An answer for a claim that was dropped, or is already granted, is out of date. */
  private @Nullable Claim waitingClaim(long number) {
    Claim claim = claims.numbered(number);
    return claim == null || claim.granted ? null : claim;
  }

  private void ask(Permit newcomer) {
    if (newcomer.resumed) {
      claimOf(newcomer);
    } else {
      waitingClaims++;
      fleet.ask(claims.create(newcomer).number, newcomer.urgent);
    }
  }

  /** The waiter's claim. A waiter that has none gets the place that its wait has earned. */
  private Claim claimOf(Permit waiter) {
    Claim claim = claims.of(waiter);
    if (claim == null) {
      heldLocally.remove(waiter);
      claim = claims.create(waiter);
      claim.answered = true;
      waitingClaims++;
      long waited = waiter.resumed ? RESUMED_SENIORITY : state.now() - waiter.since;
      fleet.enqueue(claim.number, waiter.urgent, waited);
    }
    return claim;
  }

  /** The fleet keeps a fixed limit, but each JVM keeps the limit that it has found for itself. */
  private boolean canUseSlot() {
    return state.waiters().hasCandidate()
        && (!limits.isAdaptive() || slots.inUse() < slots.limit());
  }

  private void admitOn(Claim claim, Permit waiter) {
    swap(claim, waiter);
    waitingClaims--;
    claim.granted = true;
    claim.answered = true;
    slots.takeRegardless();
    state.admit(waiter);
    if (waitingClaims == 0) {
      admitWaiters();
    }
  }

  private void swap(Claim claim, Permit waiter) {
    Permit former = claim.permit;
    if (former == waiter) {
      return;
    }
    claims.swap(claim, waiter);
    if (heldLocally.remove(waiter)) {
      heldLocally.add(former);
    }
    if (!claim.answered) {
      state.wake(former);
    }
  }

  private void dropClaimOf(Permit waiter) {
    heldLocally.remove(waiter);
    Claim claim = claims.of(waiter);
    if (claim != null) {
      forget(claim);
      fleet.drop(claim.number);
    }
  }

  /** For a claim that no longer waits in the fleet. */
  private void forget(Claim claim) {
    claims.remove(claim);
    waitingClaims--;
    if (!claim.answered && claim.permit.state == State.WAITING) {
      state.wake(claim.permit);
    }
  }
}
