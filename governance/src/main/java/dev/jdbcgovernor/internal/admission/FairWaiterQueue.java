package dev.jdbcgovernor.internal.admission;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.rules.FairBy;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A queue of waiters for each key. A freed slot goes to the key with the fewest running, and among
 * equals to the one that has gone longest without a statement starting or ending. A key is kept
 * only while it has a statement, so memory follows the statements and not the keys.
 */
final class FairWaiterQueue implements WaiterQueue {
  private static final class Share {
    final String key;
    final FifoWaiterQueue waiters = new FifoWaiterQueue();
    int running;

    /** Unique, and higher for a later one. */
    long turn;

    Share(String key, long turn) {
      this.key = key;
      this.turn = turn;
    }
  }

  private final FairBy fairBy;
  private final int maxPerKey;
  private final Map<String, Share> shares = new HashMap<>();
  private final Map<Permit, Share> waiters = new LinkedHashMap<>();
  private final Map<Permit, Share> holders = new HashMap<>();

  // Both hold the shares that have waiters. A share leaves them while it changes.
  private final NavigableSet<Share> nextFirst =
      new TreeSet<>(
          Comparator.<Share>comparingInt(share -> share.running)
              .thenComparingLong(share -> share.turn));
  private final NavigableSet<Share> longestFirst =
      new TreeSet<>(
          Comparator.<Share>comparingInt(share -> -share.waiters.size())
              .thenComparingLong(share -> -share.turn));

  private long turns;

  FairWaiterQueue(FairBy fairBy, int maxPerKey) {
    this.fairBy = fairBy;
    this.maxPerKey = maxPerKey == Limits.NONE ? Integer.MAX_VALUE : maxPerKey;
  }

  @Override
  public int size() {
    return waiters.size();
  }

  @Override
  public void add(Permit waiter) {
    Share share = shareFor(waiter);
    waiters.put(waiter, share);
    change(share, () -> share.waiters.add(waiter));
  }

  @Override
  public void remove(Permit waiter) {
    Share share = requireNonNull(waiters.remove(waiter));
    change(share, () -> share.waiters.remove(waiter));
  }

  @Override
  public boolean hasCandidate() {
    return !nextFirst.isEmpty() && nextFirst.first().running < maxPerKey;
  }

  @Override
  public @Nullable Permit choose() {
    return hasCandidate() ? nextFirst.first().waiters.choose() : null;
  }

  @Override
  public @Nullable Permit chooseInPlaceOf(Permit holder) {
    // The holder may be waiting for the very statement that its key's cap holds back.
    Share share = requireNonNull(holders.get(holder));
    int idle =
        (int)
            holders.entrySet().stream()
                .filter(
                    h ->
                        h.getValue() == share
                            && (h.getKey() == holder || h.getKey().borrower != null))
                .count();
    change(share, () -> share.running -= idle);
    Permit next = choose();
    change(share, () -> share.running += idle);
    return next;
  }

  @Override
  public boolean mayStart(Permit permit, @Nullable Permit leaving) {
    Share share = shares.get(permit.request.fairKey(fairBy));
    return share == null || share.running < maxPerKey || share == holders.get(leaving);
  }

  @Override
  public void started(Permit holder) {
    Share share = shareFor(holder);
    holders.put(holder, share);
    count(share, 1);
  }

  @Override
  public void ended(Permit holder) {
    count(requireNonNull(holders.remove(holder)), -1);
  }

  @Override
  public long longestWait(long now) {
    return waiters.isEmpty() ? 0 : now - waiters.keySet().iterator().next().since;
  }

  @Override
  public @Nullable Permit oldestThat(Predicate<Permit> test) {
    return waiters.keySet().stream().filter(test).findFirst().orElse(null);
  }

  @Override
  public @Nullable Permit firstToRefuse(Predicate<Permit> test) {
    for (Share share : longestFirst) {
      Permit newest = share.waiters.firstToRefuse(test);
      if (newest != null) {
        return newest;
      }
    }
    return null;
  }

  @Override
  public @Nullable Permit displacedBy(Permit newcomer) {
    Share own = shares.get(newcomer.request.fairKey(fairBy));
    int length = 1 + (own == null ? 0 : own.waiters.size());
    return longestFirst.isEmpty() || longestFirst.first().waiters.size() <= length
        ? null
        : longestFirst.first().waiters.firstToRefuse(waiter -> !waiter.resumed);
  }

  @Override
  public List<Permit> toList() {
    return List.copyOf(waiters.keySet());
  }

  int keys() {
    return shares.size();
  }

  private Share shareFor(Permit permit) {
    return shares.computeIfAbsent(permit.request.fairKey(fairBy), key -> new Share(key, ++turns));
  }

  private void count(Share share, int more) {
    change(
        share,
        () -> {
          share.running += more;
          share.turn = ++turns;
        });
  }

  private void change(Share share, Runnable step) {
    nextFirst.remove(share);
    longestFirst.remove(share);
    step.run();
    if (share.waiters.size() > 0) {
      nextFirst.add(share);
      longestFirst.add(share);
    }
    if (share.waiters.size() == 0 && share.running == 0) {
      shares.remove(share.key);
    } else {
      shares.put(share.key, share);
    }
  }
}
