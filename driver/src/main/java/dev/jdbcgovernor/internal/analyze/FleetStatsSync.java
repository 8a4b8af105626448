package dev.jdbcgovernor.internal.analyze;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MICROSECONDS;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.jdbcgovernor.internal.concurrent.Worker;
import dev.jdbcgovernor.internal.fleet.Fleet;
import dev.jdbcgovernor.internal.fleet.Replies;
import dev.jdbcgovernor.internal.fleet.SharedStatistics;
import dev.jdbcgovernor.internal.fleet.SharedStatistics.Reply;
import dev.jdbcgovernor.internal.sql.QualifiedName;
import dev.jdbcgovernor.internal.statistics.AnalyzeRun;
import dev.jdbcgovernor.internal.statistics.Outcome;
import dev.jdbcgovernor.internal.statistics.SharedTable;
import dev.jdbcgovernor.internal.statistics.TableNews;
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
 * Keeps a ledger in step with those of the other members on the same database: once a second while
 * it is in use, and at once after a bulk change. Without a fleet, or without Redis, it does nothing
 * and the ledger goes by what this JVM knows.
 */
final class FleetStatsSync implements TableState.Audience {
  /** Its message is the database's name. */
  static final String TOPIC = "statistics";

  private static final Duration INTERVAL = Duration.ofSeconds(1);

  private final TableStatsRegistry tableStats;
  private final String database;
  private final boolean shareable;
  private final Worker worker = Worker.forApplicationCode("jdbc-governor-fleet-statistics");
  private final Set<TableState> withNews = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean dueSoon = new AtomicBoolean();
  private final AtomicBoolean dueNow = new AtomicBoolean();
  private final AtomicBoolean alertOthers = new AtomicBoolean();
  private final AtomicBoolean startOver = new AtomicBoolean();

  private final Cache<QualifiedName, Boolean> slowRuns =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumSize(TableStatsRegistry.MAX_TABLES)
          .expireAfterWrite(INTERVAL)
          .build();

  /** One call at a time, so that replies are merged in their order. */
  private final ReentrantLock lock = new ReentrantLock();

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
  public boolean isListening() {
    return tableStats.isInFleet();
  }

  @Override
  public void hasNews(TableState table, boolean urgent) {
    if (withNews.size() < TableStatsRegistry.MAX_TABLES) {
      withNews.add(table);
    }
    if (urgent) {
      alertOthers.set(true);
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

  /** For a JVM that may be about to end. */
  void flush() {
    if (!withNews.isEmpty()) {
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
      boolean alert = alertOthers.getAndSet(false);
      cursor = startOver.getAndSet(false) ? 0 : cursor;
      long columnsSince = cursor;
      // News that keeps coming waits for the next exchange.
      Iterator<TableState> tables = List.copyOf(withNews).iterator();
      Reply reply;
      do {
        reply =
            Replies.await(fleet.statistics(database).exchange(columnsSince, cursor, page(tables)));
        merge(reply);
        cursor = reply.cursor();
      } while (reply.hasMore() || tables.hasNext());
      if (alert) {
        CompletableFuture<?> unused = fleet.publish(TOPIC, database);
      }
    } catch (IOException unreachable) {
      // This JVM's own counts stand, and its columns are sent again when it has rejoined.
    } finally {
      lock.unlock();
    }
  }

  /**
   * Learns the latest of a table, and asks for the right to analyze it. Follow it with {@link
   * #release}.
   *
   * @return empty if this JVM may go ahead; else how long another member has been at it
   */
  Optional<Duration> claim(TableState table) {
    Fleet fleet = tableStats.fleet();
    if (fleet == null) {
      return Optional.empty();
    }
    lock.lock();
    try {
      Reply reply = Replies.await(fleet.statistics(database).claim(table.takeNews()));
      merge(reply);
      return Optional.of(Duration.ofNanos(MICROSECONDS.toNanos(reply.heldFor())))
          .filter(held -> !held.isNegative());
    } catch (IOException unreachable) {
      return Optional.empty();
    } finally {
      lock.unlock();
    }
  }

  void release(TableState table, @Nullable AnalyzeRun run) {
    Fleet fleet = tableStats.fleet();
    if (fleet != null) {
      SharedStatistics.Run done =
          run == null || run.outcome() != Outcome.DONE
              ? null
              : new SharedStatistics.Run(run.due().columns(), MICROSECONDS.convert(run.duration()));
      // If it is lost, so is the link, and with that the claim.
      CompletableFuture<?> unused = fleet.statistics(database).release(table.name(), done);
    }
  }

  /** Spares each query of the next second the question whether another member is still at it. */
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

  private List<TableNews> page(Iterator<TableState> tables) {
    List<TableNews> page = new ArrayList<>();
    while (tables.hasNext() && page.size() < SharedStatistics.PAGE) {
      TableState table = tables.next();
      withNews.remove(table);
      page.add(table.takeNews());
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
