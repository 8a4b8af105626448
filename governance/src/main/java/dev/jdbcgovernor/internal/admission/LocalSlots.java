package dev.jdbcgovernor.internal.admission;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.admission.Permit.State;
import java.util.List;
import java.util.function.DoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * The slots and the rate of a queue that this JVM keeps by itself.
 *
 * <p>No thread refills the rate. While only the rate holds waiters back, one of them is the {@code
 * tokenWaiter}: it wakes when the next token is due, so that the others can sleep.
 */
final class LocalSlots implements SlotSource {
  private final QueueState state;
  private final SlotCounter slots;
  private final DoubleFunction<RateGate> rateGates;
  private @Nullable RateGate rate;
  private @Nullable Permit tokenWaiter;

  LocalSlots(QueueState state, SlotCounter slots, DoubleFunction<RateGate> rateGates) {
    this.state = state;
    this.slots = slots;
    this.rateGates = rateGates;
  }

  void setRate(double perSecond) {
    rate = perSecond == Limits.NONE ? null : rateGates.apply(perSecond);
    // It sleeps until a token of the old rate is due, so it must be chosen and woken again.
    tokenWaiter = null;
  }

  @Override
  public boolean tryTake(Permit newcomer) {
    if (tokenWaiter != null) {
      admitWaiters();
    }
    WaiterQueue waiters = state.waiters();
    if (waiters.hasCandidate() || !waiters.mayStart(newcomer, null) || !slots.tryTake()) {
      return false;
    }
    if (!takeToken()) {
      slots.release();
      return false;
    }
    return true;
  }

  @Override
  public void request(Permit newcomer) {
    if (LoanPolicy.lendOwnSlot(state, newcomer)) {
      return;
    }
    if (state.ownLimits().observeOnly()) {
      state.admitObserved(newcomer);
      return;
    }
    if (!newcomer.resumed && !state.ownLimits().hasRoomBehind(state.waiters().size())) {
      Permit displaced = state.waiters().displacedBy(newcomer);
      state.refuse(displaced == null ? newcomer : displaced, Refusal.Reason.QUEUE_FULL, 0);
      if (displaced == null) {
        return;
      }
    }
    state.addWaiter(newcomer);
    admitWaiters();
  }

  @Override
  public void admitWaiters() {
    while (state.waiters().hasCandidate() && slots.tryTake()) {
      if (!takeToken()) {
        slots.release();
        chooseTokenWaiter();
        return;
      }
      state.admit(requireNonNull(state.waiters().choose()));
    }
    tokenWaiter = null;
  }

  @Override
  public boolean approveLoan(Permit holder, Permit borrower, LoanReason reason) {
    return takeToken();
  }

  @Override
  public boolean lendToNextWaiter(Permit holder) {
    Permit next = LoanPolicy.nextBorrower(state, holder);
    return next != null && state.lend(holder, next, LoanReason.IDLE);
  }

  /** Those that had no answer are newcomers here, and this JVM's share of the queue may be full. */
  @Override
  public void takeOver(List<Permit> unanswered) {
    tokenWaiter = null;
    admitWaiters();
    for (int i = unanswered.size() - 1; i >= 0; i--) {
      Permit newcomer = unanswered.get(i);
      if (newcomer.state == State.WAITING) {
        state.checkRoomFor(newcomer);
        state.wake(newcomer);
      }
    }
  }

  @Override
  public void withdrawn(Permit waiter) {
    if (waiter == tokenWaiter) {
      admitWaiters();
    }
  }

  @Override
  public long poll(Permit waiter) {
    if (waiter == tokenWaiter) {
      admitWaiters();
    }
    return waiter == tokenWaiter ? requireNonNull(rate).nanosToNextToken() : Long.MAX_VALUE;
  }

  private boolean takeToken() {
    return rate == null || rate.tryTake();
  }

  /** The newest waiter is chosen, because it is likely to stay the longest. */
  private void chooseTokenWaiter() {
    if (tokenWaiter == null || tokenWaiter.state != State.WAITING) {
      tokenWaiter = requireNonNull(state.waiters().firstToRefuse(waiter -> true));
      state.wake(tokenWaiter);
    }
  }
}
