package dev.jdbcgovernor.internal.redis;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.jdbcgovernor.internal.fleet.Fleet;
import dev.jdbcgovernor.internal.fleet.FleetAddress;
import dev.jdbcgovernor.internal.fleet.SharedQueue;
import dev.jdbcgovernor.internal.fleet.SharedStatistics;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** One member of a fleet on Redis. {@link Heartbeat} keeps it joined. */
final class RedisFleet extends RedisPeer implements Fleet {
  private static final Duration LEAVE_TIMEOUT = Duration.ofSeconds(2);

  private final String description;
  private final BiConsumer<Level, String> log;

  private final RedisQueues queues;
  private final Heartbeat heartbeat;
  private final Thread thread;
  private final CountDownLatch firstAttempt = new CountDownLatch(1);
  private final AtomicLong fallbacks = new AtomicLong();
  private volatile List<String> members = List.of(self);
  private volatile @Nullable Generation generation;

  /** Why the member has fallen back. It is empty before the first failure, and after a join. */
  private volatile String lastCause = "";

  RedisFleet(FleetAddress address, BiConsumer<Level, String> log) {
    super(address);
    RedisConnector connector = OwnThread.get(() -> new RedisConnector(address.uri()));
    this.description = address + " on " + connector;
    this.log = log;

    this.queues = new RedisQueues(self, new PendingLoanRequests());
    this.heartbeat = new Heartbeat(connector, keys, self, new HeartbeatObserver());
    this.thread =
        new Thread(null, heartbeat, "jdbc-governor-fleet", 0, /* inheritThreadLocals= */ false);
    thread.setDaemon(true);
  }

  @Override
  public void start(Duration timeout) {
    thread.start();
    try {
      if (!firstAttempt.await(timeout.toMillis(), MILLISECONDS)) {
        log.accept(Level.WARNING, "Has not yet joined " + description + ", and goes on alone");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public boolean isJoined() {
    return generation != null;
  }

  @Override
  public List<String> members() {
    return members;
  }

  @Override
  public long fallbacks() {
    return fallbacks.get();
  }

  @Override
  public void addListener(Listener listener) {
    events.add(listener);
  }

  @Override
  public void share(String warehouse, String queue, SharedQueue.Owner owner) {
    queues.open(warehouse, queue, owner);
  }

  @Override
  public SharedStatistics statistics(String database) {
    return new RedisStatistics(this, database);
  }

  @Override
  public void close() {
    heartbeat.leave();
    try {
      thread.join(LEAVE_TIMEOUT.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    generation = null;
    queues.fellBack(members.size());
    queues.close();
    events.close();
  }

  /**
   * A call fails at once while the member is not joined, and within a second if Redis falls silent.
   */
  @Override
  RedisConnections connections() {
    Generation current = generation;
    if (current == null) {
      String cause = lastCause;
      throw new RedisFailures.Described(cause.isEmpty() ? "it has not answered yet" : cause);
    }
    return current.connections();
  }

  /** Passes the heartbeat's results on to the queues, the log and the listeners. */
  private final class HeartbeatObserver implements Heartbeat.Observer {
    private long joinedAt;
    private int memberCount = 1;

    @Override
    public CompletableFuture<?> prepare(RedisConnections connections) {
      return CompletableFuture.allOf(
          failures.checkPermissions(connections),
          connections.load(RedisQueue.SCRIPT),
          connections.listen(queues::receive, keys.claimsChannelOf(self)),
          connections.listen(events::deliver, keys.channelOfAll(), keys.channelOf(self)));
    }

    @Override
    public void joined(Generation started) {
      queues.joined(started);
      generation = started;
      joinedAt = System.nanoTime();
      lastCause = "";
      log.accept(
          Level.INFO, "Joined " + description + " as " + self + "; members: " + members.size());
      failures
          .missingPermissions()
          .ifPresent(
              missing ->
                  log.accept(
                      Level.WARNING, "Cannot use all of %s (%s)".formatted(description, missing)));
      events.notifyListeners(Listener::joined);
      firstAttempt.countDown();
    }

    @Override
    public void renewed() {
      queues.refreshQueuesWithWaiters();
    }

    @Override
    public void membersReceived(List<String> current) {
      if (!current.equals(members)) {
        members = current;
        events.notifyListeners(listener -> listener.membersChanged(current));
      }
    }

    @Override
    public void lost(Throwable failure) {
      String cause = failures.describe(failure);
      Generation ended = generation;
      if (ended != null) {
        ended.end();
      }
      if (lastCause.isEmpty()) {
        // Soon after Redis has restarted without its data, not all the members are back.
        boolean settled = System.nanoTime() - joinedAt > Heartbeat.LEASE.toNanos();
        memberCount = Math.max(members.size(), settled ? 1 : memberCount);
        queues.fellBack(memberCount);
        fallbacks.incrementAndGet();
        generation = null;
        events.notifyListeners(Listener::fellBack);
      }
      if (!cause.equals(lastCause)) {
        lastCause = cause;
        log.accept(
            Level.WARNING,
            "Cannot use %s (%s). Until it can, this JVM keeps to 1/%d of each limit"
                .formatted(description, cause, memberCount));
      }
      firstAttempt.countDown();
    }
  }
}
