package dev.jdbcgovernor.internal.analyze;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.jdbcgovernor.internal.fleet.Fleet;
import dev.jdbcgovernor.internal.rules.AnalyzeRules;
import dev.jdbcgovernor.internal.sql.QualifiedName;
import dev.jdbcgovernor.internal.statistics.AnalyzeAttempts;
import dev.jdbcgovernor.internal.statistics.AnalyzeRun;
import dev.jdbcgovernor.internal.statistics.DueAnalyze;
import dev.jdbcgovernor.internal.statistics.Outcome;
import dev.jdbcgovernor.internal.statistics.TableState;
import dev.jdbcgovernor.internal.statistics.TimeBudget;
import dev.jdbcgovernor.internal.util.Registry;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The statistics of one database, over all its users. */
public final class TableStatsRegistry {
  static final int MAX_TABLES = 20_000;
  private static final int MAX_LOG_ENTRIES = 1000;
  private static final long RECENT = TimeUnit.SECONDS.toNanos(60);

  private record UserAndTable(String user, QualifiedName table) {}

  final TimeBudget budget = new TimeBudget(System::nanoTime);

  /** The runs in progress. Many triggers, from any user, share one run. */
  final Map<TableState, PendingWork<List<AnalyzeRun>>> running = new ConcurrentHashMap<>();

  private final Registry<QualifiedName, TableState> tables = new Registry<>(MAX_TABLES);
  private final Cache<UserAndTable, AnalyzeAttempts> attempts =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_TABLES).build();
  private final Cache<SessionWrites, Boolean> writers =
      Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();
  private final Set<SessionWrites> inManagedTransaction = ConcurrentHashMap.newKeySet();
  private final Cache<TableStatsRegistries, Boolean> rulesSources =
      Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();

  @GuardedBy("this")
  private final Deque<AnalyzeRun> log = new ArrayDeque<>();

  private volatile long lastBulkChange = System.nanoTime() - RECENT;

  final FleetStatsSync fleetSync;
  private volatile boolean inFleet;

  /**
   * @param identity equal in all JVMs that reach the database, or null if no other can
   */
  public TableStatsRegistry(@Nullable String identity) {
    fleetSync = new FleetStatsSync(this, identity);
  }

  /** The name by which the members of a fleet know the database. */
  public String nameInFleet() {
    return fleetSync.database();
  }

  public TableState table(QualifiedName name) {
    return tables.get(name, key -> new TableState(key, System::nanoTime, fleetSync));
  }

  public Collection<TableState> tables() {
    return tables.values();
  }

  /** Oldest first. */
  public synchronized List<AnalyzeRun> log() {
    return List.copyOf(log);
  }

  synchronized void append(AnalyzeRun run) {
    if (log.size() == MAX_LOG_ENTRIES) {
      log.removeFirst();
    }
    log.addLast(run);
  }

  void reportRunsTo(TableStatsRegistries source) {
    rulesSources.put(source, true);
  }

  void joinFleet() {
    inFleet = true;
  }

  boolean isInFleet() {
    return inFleet;
  }

  /** The fleet of any rules source that uses the database, or null if none is joined at present. */
  @Nullable Fleet fleet() {
    if (inFleet) {
      for (TableStatsRegistries source : rulesSources.asMap().keySet()) {
        Fleet fleet = source.fleet();
        if (fleet != null && fleet.isJoined()) {
          return fleet;
        }
      }
    }
    return null;
  }

  /** Every run is counted, also a repeated failure that stays out of the log. */
  void count(Outcome outcome) {
    rulesSources.asMap().keySet().forEach(source -> source.count(outcome));
  }

  AnalyzeAttempts attempts(String user, QualifiedName table) {
    return attempts.get(
        new UserAndTable(user, table), key -> new AnalyzeAttempts(System::nanoTime));
  }

  void register(SessionWrites session) {
    writers.put(session, true);
  }

  /** An ANALYZE from outside would miss that transaction's rows, and record the table as small. */
  boolean isBeingLoaded(QualifiedName table, DueAnalyze due, AnalyzeRules rules) {
    long fewRows = Math.min(due.threshold(), rules.thresholdsOf(table).bulkRows() - 1);
    return writers.asMap().keySet().stream().anyMatch(session -> session.isLoading(table, fewRows));
  }

  void setInManagedTransaction(SessionWrites session, boolean is) {
    if (is) {
      inManagedTransaction.add(session);
    } else {
      inManagedTransaction.remove(session);
    }
  }

  /** Counts the rows of those that have ended, and returns whether others remain. */
  boolean settleManagedTransactions() {
    if (inManagedTransaction.isEmpty()) {
      return false;
    }
    inManagedTransaction.forEach(SessionWrites::settle);
    return !inManagedTransaction.isEmpty();
  }

  void noteBulkChange() {
    lastBulkChange = System.nanoTime();
  }

  boolean hadRecentBulkChange() {
    return System.nanoTime() - lastBulkChange < RECENT;
  }
}
