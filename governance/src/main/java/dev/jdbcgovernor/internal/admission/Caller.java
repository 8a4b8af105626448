package dev.jdbcgovernor.internal.admission;

import java.util.Collection;
import java.util.Map;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** A route, job or call site that borrows from one pool. Its {@link GateState} owns it. */
final class Caller {
  private static final int MAX_WORKLOADS = 32;

  /** It is null for the one that stands for all borrows whose caller was not looked up. */
  final @Nullable String name;

  /** A route's requests may come at any time, and a web server has other routes beside it. */
  final boolean isRoute;

  /** Has the borrows that have run no statement yet, or cannot be told apart by it. */
  final Workload undivided = new Workload(this);

  /** Has the borrows whose first statement has never led to a quick borrow. */
  final Workload neverQuick = new Workload(this);

  /** Slow statements get no entry, so that a flood of new ones cannot push the quick ones out. */
  private final Map<String, Workload> byDigest = new LruMap<>(MAX_WORKLOADS);

  /** In microseconds. One digit keeps it to a few kilobytes, and is exact to a sixteenth. */
  private final Histogram times = new Histogram(1);

  int held;
  int waiting;

  /** For how long its last long borrow held its connection. */
  long lastLongTime;

  private int peakHeld;
  private int peakDemand;
  private long borrows;
  private long longBorrowsInARow;
  private long statements;
  private long totalTime;
  private long longestTime;

  Caller(@Nullable String name, boolean isRoute) {
    this.name = name;
    this.isRoute = isRoute;
  }

  boolean hasNeverReturned() {
    return borrows == 0;
  }

  Workload workloadOf(@Nullable String digest) {
    return digest == null ? undivided : byDigest.getOrDefault(digest, neverQuick);
  }

  /** Call it when it holds or waits for one more connection. */
  void notePeaks() {
    peakHeld = Math.max(peakHeld, held);
    peakDemand = Math.max(peakDemand, held + waiting);
  }

  /** Those that a statement tells apart. */
  Collection<Workload> workloads() {
    return byDigest.values();
  }

  /** Counts a borrow that has ended, and returns the workload that has learnt from it. */
  Workload record(Borrow borrow, long now) {
    long heldFor = Math.max(0, now - borrow.since);
    borrows++;
    statements += borrow.statements;
    totalTime += heldFor;
    longestTime = Math.max(longestTime, heldFor);
    // Such borrows are quick and belong to many callers, and their clock is too coarse.
    if (name == null) {
      return undivided;
    }
    times.recordValue(heldFor / 1000);
    boolean quick = heldFor < Workload.QUICK;
    lastLongTime = quick ? lastLongTime : heldFor;
    longBorrowsInARow = quick ? 0 : longBorrowsInARow + 1;
    Workload workload = borrow.workload;
    if (borrow.digest != null && (workload == undivided || workload == neverQuick)) {
      workload =
          quick
              ? byDigest.computeIfAbsent(borrow.digest, key -> new Workload(this))
              : workloadOf(borrow.digest);
    }
    workload.record(heldFor, now);
    return workload;
  }

  /** Whether its latest borrows were long, or most of those of one workload. */
  boolean wasHeavy() {
    return (borrows > 0 && longBorrowsInARow >= Math.min(borrows, 2))
        || byDigest.values().stream().anyMatch(Workload::wasHeavy);
  }

  boolean hasBorrowed() {
    return borrows + held > 0;
  }

  /**
   * @param inPool how many of its borrows have passed the gate, and wait inside the pool
   */
  CallerStatus status(boolean heavy, int inPool, int poolSize) {
    return new CallerStatus(
        name,
        borrows,
        held - inPool,
        waiting + inPool,
        totalTime,
        timeAt(50),
        timeAt(99),
        statements,
        heavy,
        name == null ? borrows : times.getCountBetweenValues(0, Workload.QUICK / 1000),
        Math.min(peakHeld, poolSize),
        peakDemand);
  }

  /** The histogram rounds up, but no borrow may seem longer than the longest. */
  private long timeAt(double percentile) {
    return Math.min(times.getValueAtPercentile(percentile) * 1000, longestTime);
  }
}
