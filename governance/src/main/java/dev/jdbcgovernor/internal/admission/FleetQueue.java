package dev.jdbcgovernor.internal.admission;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.admission.AdmissionQueue.Entry;
import dev.jdbcgovernor.internal.admission.DistributedSlots.Claim;
import dev.jdbcgovernor.internal.admission.Permit.State;
import dev.jdbcgovernor.internal.fleet.LoanRequest;
import dev.jdbcgovernor.internal.fleet.SharedQueue;
import dev.jdbcgovernor.internal.fleet.SharedQueue.Quota;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A queue's seat in a fleet. While the JVM is joined, slots come from the fleet, and late: a
 * newcomer lines up, and its thread waits for the answer. Otherwise the queue works as it does
 * alone, with its share of each limit. The queue's lock guards it.
 */
final class FleetQueue implements SharedQueue.Owner {
  final FleetLoans loans;
  private final AdmissionQueue queue;
  private final QueueState roster;
  private @Nullable SharedQueue fleet;
  private boolean joined;
  private boolean closed;
  private int members = 1;

  // As last heard.
  private int running;
  private int waiting;
  private long moves;

  FleetQueue(AdmissionQueue queue, QueueState roster, RemoteWaiters remote) {
    this.queue = queue;
    this.roster = roster;
    this.loans = new FleetLoans(queue, roster, remote);
  }

  /** The part of the limits that this JVM must keep by itself. */
  Limits ownPartOf(Limits limits) {
    if (!limits.countOverFleet()) {
      return limits;
    }
    return joined ? limits.withoutRate() : limits.sharedBy(members);
  }

  /** Lines a newcomer up, and asks the fleet if this JVM's own limits would let it run. */
  void ask(Permit newcomer) {
    DistributedSlots claims = requireNonNull(roster.claims);
    roster.lineUp(newcomer);
    if (newcomer.resumed || roster.line.mayStart(newcomer, null)) {
      claims.ask(newcomer);
    } else {
      claims.bench(newcomer);
      queue.turnAwayIfFull(newcomer);
    }
  }

  /**
   * Call it without the lock. The answer, or else the fallback, comes within a second. That is no
   * wait in line, so no timeout or interrupt ends it: a slow store must not fail a statement.
   */
  Entry awaitAnswer(Permit newcomer) throws Refusal {
    boolean interrupted = false;
    while (newcomer.state == State.WAITING
        && queue.read(() -> roster.claims != null && roster.claims.isAsking(newcomer))) {
      interrupted |= Thread.interrupted();
      LockSupport.park(queue);
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    if (newcomer.state == State.WAITING) {
      return Entry.WAITING;
    }
    if (newcomer.refusal != null) {
      throw newcomer.refusal;
    }
    return Entry.ADMITTED;
  }

  /** Follows a change of the limits. */
  void align() {
    DistributedSlots claims = roster.claims;
    boolean shared = joined && queue.limits().countOverFleet();
    if (shared && (claims == null || !claims.limits.equals(queue.limits()))) {
      restart(requireNonNull(fleet));
    } else if (!shared && claims != null) {
      goAlone(claims);
    }
  }

  /** For a queue that is retired, or gets another seat. */
  void close() {
    closed = true;
    joined = false;
    align();
    if (fleet != null) {
      fleet.close();
    }
  }

  String describe() {
    if (!queue.limits().countOverFleet()) {
      return "";
    }
    return joined
        ? "; in the fleet, running " + running + ", waiting " + waiting
        : "; cut off from the fleet, this JVM keeps to 1/" + members + " of each limit";
  }

  @Override
  public void joined(SharedQueue shared) {
    change(shared, true, 1);
  }

  @Override
  public void fellBack(SharedQueue shared, int sharers) {
    change(shared, false, sharers);
  }

  @Override
  public void granted(long number) {
    answer(
        number,
        (claims, claim) -> {
          if (claims.canUseSlot()) {
            claims.use(claim, requireNonNull(roster.line.choose()));
            return;
          }
          Permit waiter = claim.ticket;
          claims.withdraw(waiter);
          claims.fleet.refund();
          claims.bench(waiter);
          if (!claim.answered) {
            queue.turnAwayIfFull(waiter);
          }
        });
  }

  @Override
  public void borrowed(long number, String kind) {
    answer(
        number,
        (claims, claim) -> {
          roster.tally.count(LoanReason.valueOf(kind));
          claims.use(claim, claim.ticket);
        });
  }

  @Override
  public void queued(long number) {
    answer(
        number,
        (claims, claim) -> {
          claim.answered = true;
          roster.offerOwnSlot(claim.ticket);
          roster.wake(claim.ticket);
        });
  }

  @Override
  public void refused(long number) {
    answer(
        number,
        (claims, claim) -> {
          Permit asker = claim.ticket;
          Permit weakest = roster.line.firstToGo(waiter -> !waiter.resumed);
          boolean ownSlot = roster.ownHolderOf(asker) != null;
          if (weakest == null || ownSlot) {
            claims.forget(claim);
            claims.placeOf(asker);
            roster.offerOwnSlot(asker);
          } else {
            claims.trade(claim, weakest);
            claims.forget(claim);
            queue.refuse(weakest, Refusal.Reason.QUEUE_FULL, 0);
          }
        });
  }

  @Override
  public void returned(long number, boolean used) {
    queue.locked(() -> loans.returned(number, used));
  }

  @Override
  public void counted(int nowRunning, int nowWaiting, long nowMoves) {
    queue.locked(
        () -> {
          running = nowRunning;
          waiting = nowWaiting;
          if (moves != nowMoves) {
            moves = nowMoves;
            roster.lastProgress = queue.now();
          }
        });
  }

  @Override
  public void consider(Map<String, LoanRequest> pleas) {
    loans.consider(pleas);
  }

  @Override
  public boolean hasClaimsInLine() {
    return queue.read(() -> roster.claims != null && roster.claims.anyInLine());
  }

  private void change(SharedQueue shared, boolean nowJoined, int sharers) {
    queue.locked(
        () -> {
          fleet = shared;
          if (closed) {
            shared.close();
            return;
          }
          joined = nowJoined;
          members = sharers;
          if (joined && queue.limits().countOverFleet()) {
            restart(shared);
          }
          queue.enforce();
        });
  }

  /** Tells the fleet all that this queue has, in place of whatever it had. */
  private void restart(SharedQueue shared) {
    DistributedSlots before = roster.claims;
    Limits limits = queue.limits();
    DistributedSlots claims = new DistributedSlots(shared, limits, roster);
    roster.claims = claims;
    roster.pacer = null;
    shared.together(
        () -> {
          shared.restart(
              new Quota(limits.maxConcurrency(), limits.maxQueueSize(), limits.ratePerSecond()));
          roster.holders.toList().forEach(claims::started);
          List<Permit> waiters = roster.line.toList();
          waiters.stream()
              .filter(w -> before == null || !before.isAsking(w))
              .forEach(claims::placeOf);
          waiters.stream().filter(w -> before != null && before.isAsking(w)).forEach(claims::ask);
        });
  }

  /** Those that had no answer yet are newcomers to this JVM's own line, which may be full. */
  private void goAlone(DistributedSlots claims) {
    claims.fleet.leave();
    roster.claims = null;
    List<Permit> asking = roster.line.toList().stream().filter(claims::isAsking).toList();
    roster.admitWhileSlotsAreFree();
    for (int i = asking.size() - 1; i >= 0; i--) {
      Permit newcomer = asking.get(i);
      if (newcomer.state == State.WAITING) {
        queue.turnAwayIfFull(newcomer);
        roster.wake(newcomer);
      }
    }
  }

  /** An answer for a claim that was dropped, or already granted, is out of date. */
  private void answer(long number, BiConsumer<DistributedSlots, Claim> step) {
    queue.locked(
        () -> {
          DistributedSlots claims = roster.claims;
          Claim claim = claims == null ? null : claims.numbered(number);
          if (claims != null && claim != null && !claim.granted) {
            step.accept(claims, claim);
          }
        });
  }
}
