package dev.jdbcgovernor.internal.analyze;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MICROSECONDS;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.jdbcgovernor.internal.concurrent.Worker;
import dev.jdbcgovernor.internal.fleet.Fleet;
import dev.jdbcgovernor.internal.fleet.Replies;
import dev.jdbcgovernor.internal.fleet.SharedStatistics;
import dev.jdbcgovernor.internal.fleet.SharedStatistics.Reply;
import dev.jdbcgovernor.internal.sql.QualifiedName;
import dev.jdbcgovernor.internal.statistics.SharedTable;
import dev.jdbcgovernor.internal.statistics.TableDelta;
import dev.jdbcgovernor.internal.statistics.TableState;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Synchronizes a {@link TableStatsRegistry} with those of the other members on the same database:
 * once a second while it is in use, and at once after a bulk change. Without a fleet, or without
 * Redis, this class does nothing, and the registry has only what this JVM knows.
 */
final class FleetStatsSync implements TableState.DeltaListener {
  /** A message on this topic is the database's name. */
  static final String TOPIC = "statistics";

  private static final Duration INTERVAL = Duration.ofSeconds(1);

  private final TableStatsRegistry tableStats;
  private final String database;
  private final boolean shareable;
  private final Worker worker = Worker.forApplicationCode("jdbc-governor-fleet-statistics");
  private final Set<TableState> withDelta = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean dueSoon = new AtomicBoolean();
  private final AtomicBoolean dueNow = new AtomicBoolean();
  private final AtomicBoolean notifyOthers = new AtomicBoolean();
  private final AtomicBoolean startOver = new AtomicBoolean();

  private final Cache<QualifiedName, Boolean> slowRuns =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumSize(TableStatsRegistry.MAX_TABLES)
          .expireAfterWrite(INTERVAL)
          .build();

  /** Allows one call to Redis at a time, so that replies are merged in order. */
  private final ReentrantLock lock = new ReentrantLock();

  @GuardedBy("lock")
  private long cursor;

  /**
   * @param identity equal in all JVMs that reach the database, or null if no other can
   */
  FleetStatsSync(TableStatsRegistry tableStats, @Nullable String identity) {
    this.tableStats = tableStats;
    this.shareable = identity != null;
    UUID name =
        identity == null ? UUID.randomUUID() : UUID.nameUUIDFromBytes(identity.getBytes(UTF_8));
    this.database = name.toString().replace("-", "");
  }

  String database() {
    return database;
  }

  boolean isShareable() {
    return shareable;
  }

  @Override
  public boolean isEnabled() {
    return tableStats.isInFleet();
  }

  @Override
  public void deltaAvailable(TableState table, boolean urgent) {
    if (withDelta.size() < TableStatsRegistry.MAX_TABLES) {
      withDelta.add(table);
    }
    if (urgent) {
      notifyOthers.set(true);
      exchangeNow();
    } else {
      exchangeSoon();
    }
  }

  void exchangeSoon() {
    schedule(dueSoon, INTERVAL);
  }

  void exchangeNow() {
    schedule(dueNow, Duration.ZERO);
  }

  /** Redis may have lost what it was told, or be another server with another clock. */
  void rejoined() {
    startOver.set(true);
    tableStats.tables().forEach(TableState::shareAgain);
    exchangeSoon();
  }

  /** Sends unreported changes now, because the JVM may be about to end. */
  void flush() {
    if (!withDelta.isEmpty()) {
      exchange();
    }
  }

  void exchange() {
    Fleet fleet = tableStats.fleet();
    if (fleet == null) {
      return;
    }
    lock.lock();
    try {
      boolean mustNotify = notifyOthers.getAndSet(false);
      cursor = startOver.getAndSet(false) ? 0 : cursor;
      long columnsSince = cursor;
      // Changes that arrive during this exchange wait for the next one.
      Iterator<TableState> tables = List.copyOf(withDelta).iterator();
      Reply reply;
      do {
        reply =
            Replies.await(fleet.statistics(database).exchange(columnsSince, cursor, page(tables)));
        merge(reply);
        cursor = reply.cursor();
      } while (reply.hasMore() || tables.hasNext());
      if (mustNotify) {
        CompletableFuture<?> unused = fleet.publish(TOPIC, database);
      }
    } catch (IOException unreachable) {
      // This JVM's own counts stand, and its columns are sent again when it has rejoined.
    } finally {
      lock.unlock();
    }
  }

  /**
   * Fetches a table's latest state, and asks for the right to analyze it. Call {@link #release}
   * afterwards.
   *
   * @return empty if this JVM may go ahead; else how long another member has been analyzing it
   */
  Optional<Duration> claim(TableState table) {
    Fleet fleet = tableStats.fleet();
    if (fleet == null) {
      return Optional.empty();
    }
    lock.lock();
    try {
      Reply reply = Replies.await(fleet.statistics(database).claim(table.takeDelta()));
      merge(reply);
      return Optional.of(Duration.ofNanos(MICROSECONDS.toNanos(reply.heldFor())))
          .filter(held -> !held.isNegative());
    } catch (IOException unreachable) {
      return Optional.empty();
    } finally {
      lock.unlock();
    }
  }

  void release(TableState table, @Nullable AnalyzeJob job) {
    Fleet fleet = tableStats.fleet();
    if (fleet != null) {
      SharedStatistics.Run done = job == null ? null : job.completed();
      // If this call is lost, the connection is lost too, and Redis then releases the claim.
      CompletableFuture<?> unused = fleet.statistics(database).release(table.name(), done);
    }
  }

  /**
   * For the next second, queries do not ask whether another member is still analyzing the table.
   */
  void noteSlowRun(QualifiedName table) {
    slowRuns.put(table, true);
  }

  boolean hasSlowRun(QualifiedName table) {
    return slowRuns.getIfPresent(table) != null;
  }

  private void schedule(AtomicBoolean due, Duration delay) {
    if (!due.get() && tableStats.fleet() != null && !due.getAndSet(true)) {
      worker.schedule(
          () -> {
            due.set(false);
            exchange();
          },
          delay);
    }
  }

  private List<TableDelta> page(Iterator<TableState> tables) {
    List<TableDelta> page = new ArrayList<>();
    while (tables.hasNext() && page.size() < SharedStatistics.PAGE) {
      TableState table = tables.next();
      withDelta.remove(table);
      page.add(table.takeDelta());
    }
    return page;
  }

  private void merge(Reply reply) {
    for (SharedTable shared : reply.tables()) {
      SharedTable.Run run = shared.run();
      boolean isNewRun = tableStats.table(shared.table()).merge(shared, reply.now());
      // The time budget is the database's, whoever spends it. It has refilled since an older run.
      if (isNewRun
          && run != null
          && reply.now() - run.endedAt() < 2 * MICROSECONDS.convert(INTERVAL)) {
        tableStats.budget.spend(MICROSECONDS.toNanos(run.took()));
      }
    }
  }
}
