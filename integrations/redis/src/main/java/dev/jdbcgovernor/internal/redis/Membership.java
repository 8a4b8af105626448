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
 * The thread that joins, renews the member's lease, and notices that Redis is gone.
 *
 * <p>Each join begins a new {@link Term}. Redis ignores what is sent in an earlier one, so a
 * command that was stuck in an old connection can do no harm.
 */
final class Membership implements Runnable {
  /** How long a silent member keeps what it has. */
  static final Duration LEASE = Duration.ofSeconds(6);

  private static final Script SCRIPT = Script.of("line.lua", "member.lua");
  private static final long BEAT_MS = 200;
  private static final long RETRY_MS = 250;
  private static final int QUICK_RETRIES = 40;
  private static final long LATER_RETRY_MS = 1000;

  // Counted in slices, so that a pause of this JVM is not taken for a silence of Redis.
  private static final long SLICE_MS = 100;
  private static final int SLICES_OF_PATIENCE = 6;

  /** Called on the membership's thread. */
  interface Observer {
    /** Readies a new link, before the member joins on it. */
    CompletableFuture<?> prepare(Link link);

    void joined(Term term);

    void renewed();

    void membersAre(List<String> members);

    void lost(String cause);
  }

  private final Server server;
  private final Keys keys;
  private final String self;
  private final Observer observer;
  private final Semaphore alarm = new Semaphore(0);
  private volatile boolean leaving;
  private long terms;
  private long failures;
  private String roll = "";

  Membership(Server server, Keys keys, String self, Observer observer) {
    this.server = server;
    this.keys = keys;
    this.self = self;
    this.observer = observer;
  }

  @Override
  public void run() {
    try (server) {
      while (!leaving) {
        try (Link link = server.connect(keys)) {
          serve(link);
        } catch (ExecutionException | TimeoutException | RuntimeException e) {
          observer.lost(Server.causeOf(e));
          alarm.drainPermits();
          pause(++failures <= QUICK_RETRIES ? RETRY_MS : LATER_RETRY_MS);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      if (!leaving) {
        observer.lost("its thread has ended");
      }
    }
  }

  void leave() {
    leaving = true;
    alarm.release();
  }

  private void serve(Link link) throws ExecutionException, TimeoutException, InterruptedException {
    link.onDisconnect(alarm::release);
    await(CompletableFuture.allOf(link.load(SCRIPT), observer.prepare(link)));
    Term term = null;
    while (!leaving) {
      if (term == null || term.isOver() || !renew(term)) {
        term = join(link, term);
      }
      pause(BEAT_MS);
    }
    await(call(link, "leave", terms));
  }

  private Term join(Link link, @Nullable Term previous)
      throws ExecutionException, TimeoutException, InterruptedException {
    if (previous != null) {
      previous.end();
      previous.throwIfFailed();
    }
    Term term = new Term(link, ++terms, alarm::release);
    roll = "";
    if (!note(await(call(link, "join", term.number())))) {
      throw new IllegalStateException("A later term has begun");
    }
    observer.joined(term);
    return term;
  }

  /** Returns false if Redis no longer knows this member. */
  private boolean renew(Term term)
      throws ExecutionException, TimeoutException, InterruptedException {
    long sent = System.nanoTime();
    Link link = term.link();
    boolean known =
        note(
            await(
                call(link, "renew", term.number())
                    .thenCombine(link.pingMessages(), (reply, pong) -> reply)));
    if (known) {
      term.renewedAt(sent);
      failures = 0;
      observer.renewed();
    }
    return known;
  }

  private CompletableFuture<List<Object>> call(Link link, String action, long term) {
    return link.runLoaded(SCRIPT, action, self, "" + term, "" + LEASE.toMillis(), roll);
  }

  /** A reply is the roll's version and, if that is news, the members. */
  private boolean note(List<Object> reply) {
    if (reply.size() > 1) {
      roll = (String) reply.get(0);
      observer.membersAre(reply.stream().skip(1).map(String.class::cast).sorted().toList());
    }
    return !reply.isEmpty();
  }

  private void pause(long millis) throws InterruptedException {
    if (!leaving && alarm.tryAcquire(millis, MILLISECONDS)) {
      alarm.drainPermits();
    }
  }

  private static <T> T await(CompletableFuture<T> reply)
      throws ExecutionException, TimeoutException, InterruptedException {
    for (int slice = 1; ; slice++) {
      try {
        return reply.get(SLICE_MS, MILLISECONDS);
      } catch (TimeoutException e) {
        if (slice == SLICES_OF_PATIENCE) {
          throw e;
        }
      }
    }
  }
}
