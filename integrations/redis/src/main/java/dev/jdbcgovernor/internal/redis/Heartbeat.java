package dev.jdbcgovernor.internal.redis;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * The thread that joins the fleet, renews the member's lease, and notices that Redis is gone.
 *
 * <p>Each join begins a new {@link Generation}. Redis ignores commands of an earlier generation, so
 * a command that was stuck in an old connection can do no harm.
 */
final class Heartbeat implements Runnable {
  /** How long a member keeps its slots after its last renewal. */
  static final Duration LEASE = Duration.ofSeconds(6);

  private static final LuaScript SCRIPT = LuaScript.of("queue.lua", "heartbeat.lua");
  private static final long INTERVAL_MS = 200;
  private static final long RETRY_MS = 250;
  private static final int QUICK_RETRIES = 40;
  private static final long LATER_RETRY_MS = 1000;

  // The timeout is counted in slices, so that a pause of this JVM does not look like a Redis
  // outage.
  private static final long SLICE_MS = 100;
  private static final int MAX_SLICES = 6;

  /** Called on the heartbeat's thread. */
  interface Observer {
    /** Prepares new connections, before the member joins on them. */
    CompletableFuture<?> prepare(RedisConnections connections);

    void joined(Generation generation);

    void renewed();

    void membersReceived(List<String> members);

    void lost(Throwable failure);
  }

  private final RedisConnector connector;
  private final RedisKeys keys;
  private final String self;
  private final Observer observer;
  private final Semaphore wakeUp = new Semaphore(0);
  private volatile boolean leaving;
  private long lastGeneration;
  private long failures;
  private String membersVersion = "";

  Heartbeat(RedisConnector connector, RedisKeys keys, String self, Observer observer) {
    this.connector = connector;
    this.keys = keys;
    this.self = self;
    this.observer = observer;
  }

  @Override
  public void run() {
    try (connector) {
      while (!leaving) {
        try (RedisConnections connections = connector.connect(keys)) {
          serve(connections);
        } catch (ExecutionException | TimeoutException | RuntimeException e) {
          observer.lost(e);
          wakeUp.drainPermits();
          pause(++failures <= QUICK_RETRIES ? RETRY_MS : LATER_RETRY_MS);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      if (!leaving) {
        observer.lost(new RedisFailures.Described("its thread has ended"));
      }
    }
  }

  void leave() {
    leaving = true;
    wakeUp.release();
  }

  private void serve(RedisConnections connections)
      throws ExecutionException, TimeoutException, InterruptedException {
    connections.onDisconnect(wakeUp::release);
    await(CompletableFuture.allOf(connections.load(SCRIPT), observer.prepare(connections)));
    Generation generation = null;
    while (!leaving) {
      if (generation == null || generation.isOver() || !renew(generation)) {
        generation = join(connections, generation);
      }
      pause(INTERVAL_MS);
    }
    await(call(connections, "leave", lastGeneration));
  }

  private Generation join(RedisConnections connections, @Nullable Generation previous)
      throws ExecutionException, TimeoutException, InterruptedException {
    if (previous != null) {
      previous.end();
      previous.throwIfFailed();
    }
    Generation generation = new Generation(connections, ++lastGeneration, wakeUp::release);
    membersVersion = "";
    if (!readReply(await(call(connections, "join", generation.number())))) {
      throw new IllegalStateException("A later generation has begun");
    }
    observer.joined(generation);
    return generation;
  }

  /** Returns false if Redis no longer knows this member. */
  private boolean renew(Generation generation)
      throws ExecutionException, TimeoutException, InterruptedException {
    long sent = System.nanoTime();
    RedisConnections connections = generation.connections();
    boolean known =
        readReply(
            await(
                call(connections, "renew", generation.number())
                    .thenCombine(connections.pingMessages(), (reply, pong) -> reply)));
    if (known) {
      generation.renewedAt(sent);
      failures = 0;
      observer.renewed();
    }
    return known;
  }

  private CompletableFuture<List<Object>> call(
      RedisConnections connections, String action, long generation) {
    return connections.runLoaded(
        SCRIPT, action, self, "" + generation, "" + LEASE.toMillis(), membersVersion);
  }

  /**
   * A reply has the version of the member list and, if that has changed, the members. Returns false
   * for an empty reply, which means that this generation has ended.
   */
  private boolean readReply(List<Object> reply) {
    if (reply.size() > 1) {
      membersVersion = (String) reply.get(0);
      observer.membersReceived(reply.stream().skip(1).map(String.class::cast).sorted().toList());
    }
    return !reply.isEmpty();
  }

  private void pause(long millis) throws InterruptedException {
    if (!leaving && wakeUp.tryAcquire(millis, MILLISECONDS)) {
      wakeUp.drainPermits();
    }
  }

  private static <T> T await(CompletableFuture<T> reply)
      throws ExecutionException, TimeoutException, InterruptedException {
    for (int slice = 1; ; slice++) {
      try {
        return reply.get(SLICE_MS, MILLISECONDS);
      } catch (TimeoutException e) {
        if (slice == MAX_SLICES) {
          throw e;
        }
      }
    }
  }
}
