package dev.jdbcgovernor.internal.runtime;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.RemovalCause;
import dev.jdbcgovernor.DigestSnapshot;
import dev.jdbcgovernor.RulesChangeSnapshot;
import dev.jdbcgovernor.internal.plan.DigestTotals;
import dev.jdbcgovernor.internal.plan.Plan;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The past statements and rules of one rules source. */
public final class History {
  private static final int MAX_DIGESTS = 5000;
  private static final int MAX_LOG_ENTRIES = 5000;
  private static final int MAX_RULES_CHANGES = 100;
  private static final long MAX_LOG_BYTES = 16 << 20;

  /** Begins at random, so that an id from another JVM is unlikely to name a statement here. */
  private static final AtomicLong QUERY_IDS =
      new AtomicLong(new Random().nextLong(1_000_000, 10_000_000) * 1_000_000);

  private record DigestKey(String user, String digest) {}

  /** Hits gather under their digest's lock, which a statement takes anyway, and move here later. */
  private final LongAdder cacheHits = new LongAdder();

  private final LongAdder cacheMisses = new LongAdder();
  private final LongAdder unparsed = new LongAdder();
  private final LongAdder blocked = new LongAdder();

  private final Cache<DigestKey, DigestTotals> digests =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumSize(MAX_DIGESTS)
          .evictionListener(
              (@Nullable DigestKey key, @Nullable DigestTotals totals, RemovalCause cause) ->
                  evicted(requireNonNull(totals)))
          .build();

  private final Deque<ExecutionRecord> log = new ArrayDeque<>();
  private final Deque<RulesChangeSnapshot> rulesChanges = new ArrayDeque<>();
  private final Cache<String, Long> loggedTimeByCaller =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_LOG_ENTRIES).build();
  private long logBytes;
  private long logged;

  public static long nextQueryId() {
    return QUERY_IDS.incrementAndGet();
  }

  /**
   * Counts an execution. A plan remembers its totals, and comes back to the cache only now and
   * then.
   */
  public void count(Plan plan, long waited, long took, boolean failed, long now) {
    DigestTotals totals = plan.totals();
    boolean miss = false;
    if (totals == null || totals.wantsLookUp()) {
      totals = lookUp(plan, now);
      miss = plan.isCacheMiss();
      plan.rememberTotals(totals);
    }
    if (miss) {
      cacheMisses.increment();
    }
    if (!plan.isParsed()) {
      unparsed.increment();
    }
    totals.add(plan.queue(), waited, took, failed, !miss, now);
  }

  /** The totals of a plan that has begun to run. */
  public DigestTotals totalsOf(Plan plan) {
    DigestTotals totals = plan.totals();
    return totals != null ? totals : lookUp(plan, System.nanoTime());
  }

  private DigestTotals lookUp(Plan plan, long now) {
    return digests.get(
        new DigestKey(plan.context().user(), plan.facts().digest()),
        key -> new DigestTotals(key.digest(), key.user(), plan.facts().normalized(), now));
  }

  /** Adds the executions that have gone untimed since their last sample to their queues' counts. */
  public void addUntimed() {
    digests.asMap().values().forEach(DigestTotals::addUntimed);
  }

  public long cacheHits() {
    cacheHits.add(digests.asMap().values().stream().mapToLong(DigestTotals::takeCacheHits).sum());
    return cacheHits.sum();
  }

  public long cacheMisses() {
    return cacheMisses.sum();
  }

  public long unparsed() {
    return unparsed.sum();
  }

  /** Counts an execution that a block has refused. */
  public void countBlocked() {
    blocked.increment();
  }

  public long blocked() {
    return blocked.sum();
  }

  private void evicted(DigestTotals totals) {
    totals.discard();
    cacheHits.add(totals.takeCacheHits());
  }

  public List<DigestSnapshot> digests(Predicate<String> isBig) {
    return digests.asMap().values().stream()
        .map(totals -> totals.snapshot(isBig))
        .sorted(Comparator.comparingDouble(DigestSnapshot::totalTimeMs).reversed())
        .toList();
  }

  /** How many executions of a digest, by any user, succeeded within that many nanoseconds. */
  public long successesWithin(String digest, long time) {
    return digests.asMap().entrySet().stream()
        .filter(entry -> entry.getKey().digest().equals(digest))
        .mapToLong(entry -> entry.getValue().successesWithin(time))
        .sum();
  }

  /** The nanoseconds of each caller's slow statements, also of those that have left the log. */
  public Map<String, Long> loggedTimeByCaller() {
    return Map.copyOf(loggedTimeByCaller.asMap());
  }

  public synchronized void log(ExecutionRecord trace) {
    if (trace.duration() >= trace.plan().logAfter()) {
      loggedTimeByCaller.asMap().merge(trace.caller(), trace.duration(), Long::sum);
    }
    log.addLast(trace);
    logged++;
    logBytes += trace.plan().facts().estimatedBytes();
    while (log.size() > MAX_LOG_ENTRIES || (logBytes > MAX_LOG_BYTES && log.size() > 1)) {
      logBytes -= log.removeFirst().plan().facts().estimatedBytes();
    }
  }

  synchronized void addRulesChange(String summary) {
    rulesChanges.addLast(new RulesChangeSnapshot(System.currentTimeMillis(), summary));
    if (rulesChanges.size() > MAX_RULES_CHANGES) {
      rulesChanges.removeFirst();
    }
  }

  public synchronized List<RulesChangeSnapshot> rulesChanges() {
    return List.copyOf(rulesChanges);
  }

  /** The entries after that many, as far as they are kept, and how many there have been in all. */
  public record Tail(List<ExecutionRecord> entries, long position) {}

  public synchronized Tail logAfter(long position) {
    return new Tail(
        log.stream().skip(Math.max(0, log.size() - (logged - position))).toList(), logged);
  }
}
