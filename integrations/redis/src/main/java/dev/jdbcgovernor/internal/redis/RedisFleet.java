package dev.jdbcgovernor.internal.redis;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.jdbcgovernor.internal.fleet.Fleet;
import dev.jdbcgovernor.internal.fleet.FleetAddress;
import dev.jdbcgovernor.internal.fleet.SharedQueue;
import dev.jdbcgovernor.internal.fleet.SharedStatistics;
import io.lettuce.core.RedisConnectionException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** One member of a fleet on Redis. {@link Membership} keeps it joined. */
final class RedisFleet extends RedisPeer implements Fleet {
  private static final Duration LEAVE_PATIENCE = Duration.ofSeconds(2);

  private final String description;
  private final BiConsumer<Level, String> log;

  private final RedisQueues queues;
  private final Membership membership;
  private final Thread thread;
  private final CountDownLatch firstOutcome = new CountDownLatch(1);
  private final AtomicLong fallbacks = new AtomicLong();
  private volatile List<String> members = List.of(self);
  private volatile @Nullable Term term;

  RedisFleet(FleetAddress address, BiConsumer<Level, String> log) {
    super(address);
    Server server = new Server(address.uri());
    this.description = address + " on " + server;
    this.log = log;

    this.queues = new RedisQueues(self, new Pleas());
    this.membership = new Membership(server, keys, self, new Standing());
    this.thread =
        new Thread(null, membership, "jdbc-governor-fleet", 0, /* inheritThreadLocals= */ false);
    thread.setDaemon(true);
  }

  @Override
  public void start(Duration patience) {
    thread.start();
    try {
      if (!firstOutcome.await(patience.toMillis(), MILLISECONDS)) {
        log.accept(Level.WARNING, "Has not yet joined " + description + ", and goes on alone");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public boolean isJoined() {
    return term != null;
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
    membership.leave();
    try {
      thread.join(LEAVE_PATIENCE.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    term = null;
    queues.fellBack(members.size());
    queues.close();
    events.close();
  }

  /**
   * A call fails at once while the member is not joined, and within a second if Redis falls silent.
   */
  @Override
  Link link() {
    Term current = term;
    if (current == null) {
      throw new RedisConnectionException("Not joined to " + description);
    }
    return current.link();
  }

  /** Follows the membership, and tells the log and the listeners. */
  private final class Standing implements Membership.Observer {
    private String lastCause = "";
    private long joinedAt;
    private int sharers = 1;

    @Override
    public CompletableFuture<?> prepare(Link link) {
      return CompletableFuture.allOf(
          link.load(RedisQueue.SCRIPT),
          link.listen(queues::hear, keys.claimsChannelOf(self)),
          link.listen(events::deliver, keys.channelOfAll(), keys.channelOf(self)));
    }

    @Override
    public void joined(Term begun) {
      queues.joined(begun);
      term = begun;
      joinedAt = System.nanoTime();
      lastCause = "";
      log.accept(
          Level.INFO, "Joined " + description + " as " + self + "; members: " + members.size());
      events.tell(Listener::joined);
      firstOutcome.countDown();
    }

    @Override
    public void renewed() {
      queues.lookWhereWaiting();
    }

    @Override
    public void membersAre(List<String> current) {
      if (!current.equals(members)) {
        members = current;
        events.tell(listener -> listener.membersChanged(current));
      }
    }

    @Override
    public void lost(String cause) {
      Term ended = term;
      if (ended != null) {
        ended.end();
      }
      if (lastCause.isEmpty()) {
        // Soon after an empty restart, not all the members are back.
        boolean settled = System.nanoTime() - joinedAt > Membership.LEASE.toNanos();
        sharers = Math.max(members.size(), settled ? 1 : sharers);
        queues.fellBack(sharers);
        fallbacks.incrementAndGet();
        term = null;
        events.tell(Listener::fellBack);
      }
      if (!cause.equals(lastCause)) {
        lastCause = cause;
        log.accept(
            Level.WARNING,
            "Cannot use %s (%s). Until it can, this JVM keeps to 1/%d of each limit"
                .formatted(description, cause, sharers));
      }
      firstOutcome.countDown();
    }
  }
}
