package dev.jdbcgovernor.internal.redis;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.jdbcgovernor.internal.fleet.LoanRequest;
import dev.jdbcgovernor.internal.fleet.SharedQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * One member's end of a queue in Redis: it turns calls into the steps of {@code claims.lua}, and
 * that script's events into calls of the owner.
 *
 * <p>The I/O thread sends all pending steps in one script call. So a release costs its caller no
 * round trip, and the busier a member is, the less each admission costs Redis.
 */
final class RedisQueue implements SharedQueue {
  static final LuaScript SCRIPT = LuaScript.of("uncontended.lua", "queue.lua", "claims.lua");

  private static final long DROP_DELAY_MICROS = 1000;

  private final String name;
  private final String self;
  private final Owner owner;
  private final RedisQueues all;

  // Nothing may block under the lock, because the I/O thread takes it.
  @GuardedBy("this")
  private final List<String> steps = new ArrayList<>();

  @GuardedBy("this")
  private List<String> fixedArguments = List.of();

  @GuardedBy("this")
  private boolean sendIsScheduled;

  @GuardedBy("this")
  private boolean delaysDrops;

  /** The generation at the last restart. Steps of an earlier generation would be counted twice. */
  private volatile @Nullable Generation generation;

  /** Only the I/O thread uses it. */
  private @Nullable Future<?> rateTimer;

  RedisQueue(String name, String self, Owner owner, RedisQueues all) {
    this.name = name;
    this.self = self;
    this.owner = owner;
    this.all = all;
  }

  String name() {
    return name;
  }

  Owner owner() {
    return owner;
  }

  @Override
  public synchronized void restart(Quota quota) {
    Generation current = all.generation();
    generation = current;
    steps.clear();
    if (current != null) {
      fixedArguments =
          List.of(
              self,
              "" + current.number(),
              name,
              "" + quota.maxConcurrency(),
              "" + quota.maxQueueSize(),
              quota.ratePerSecond() < 0 ? "-1" : "" + quota.ratePerSecond());
      add("leave", 0, "");
      add("enter", 0, "");
    }
  }

  @Override
  public void ask(long claim, boolean urgent) {
    add("ask", claim, urgent ? "urgent" : "");
  }

  @Override
  public void enqueue(long claim, boolean urgent, long waitedNanos) {
    add(urgent ? "wait-urgent" : "wait", claim, "" + NANOSECONDS.toMicros(waitedNanos));
  }

  @Override
  public void hold(long claim) {
    add("hold", claim, "");
  }

  @Override
  public void drop(long claim) {
    add("drop", claim, "");
  }

  @Override
  public void refund() {
    add("refund", 0, "");
  }

  @Override
  public String nameOf(long claim) {
    return self + " " + claim;
  }

  @Override
  public void requestLoan(long claim, LoanRequest request) {
    add("plead", claim, LoanRequestFormat.of(request));
  }

  @Override
  public void lend(long claim, String borrower, String kind) {
    add("lend", claim, kind + " " + borrower);
  }

  @Override
  public synchronized void together(Runnable calls) {
    calls.run();
  }

  @Override
  public void leave() {
    add("leave", 0, "");
  }

  @Override
  public void close() {
    all.remove(this);
  }

  /** Asks Redis to admit the waiters that it can, and to report the counts. */
  void refresh() {
    add("look", 0, "");
  }

  /**
   * Ignores events after the lease has expired, because other members may have those slots by now.
   */
  void receive(String event) {
    Generation current = generation;
    if (current == null || current.isOver()) {
      return;
    }
    String[] words = event.split(" ", 4);
    switch (words[0]) {
      case "granted" -> owner.granted(Long.parseLong(words[1]));
      case "granted-with-spare" -> {
        delayDrops(current);
        owner.granted(Long.parseLong(words[1]));
      }
      case "queued" -> owner.queued(Long.parseLong(words[1]));
      case "refused" -> owner.refused(Long.parseLong(words[1]));
      case "borrowed" -> owner.borrowed(Long.parseLong(words[1]), words[2]);
      case "returned" -> owner.returned(Long.parseLong(words[1]), true);
      case "unlent" -> owner.returned(Long.parseLong(words[1]), false);
      case "counts" ->
          owner.counted(
              Integer.parseInt(words[1]), Integer.parseInt(words[2]), Long.parseLong(words[3]));
      case "plea" ->
          all.loanRequests()
              .add(owner, words[1] + " " + words[2], LoanRequestFormat.parse(words[3]));
      case "wake" -> refreshAfter(current, Long.parseLong(words[1]));
      case "stale" -> current.end();
      default -> throw new IllegalArgumentException("Unknown event");
    }
  }

  private void refreshAfter(Generation current, long micros) {
    if (rateTimer != null) {
      rateTimer.cancel(false);
    }
    rateTimer = current.connections().ioThread().schedule(this::refresh, micros, MICROSECONDS);
  }

  /**
   * While the queue has spare slots, nobody needs a freed slot at once. A quick statement's release
   * is then sent with the next step, so its caller does not have to wake the I/O thread.
   */
  private synchronized void delayDrops(Generation current) {
    if (!delaysDrops) {
      Future<?> unused =
          current
              .connections()
              .ioThread()
              .schedule(this::sendDrops, DROP_DELAY_MICROS, MICROSECONDS);
      delaysDrops = true;
    }
  }

  private void sendDrops() {
    synchronized (this) {
      delaysDrops = false;
    }
    send();
  }

  private void add(String step, long claim, String detail) {
    Generation current;
    synchronized (this) {
      current = generation;
      if (current == null) {
        return;
      }
      steps.add(step);
      steps.add(Long.toString(claim));
      steps.add(detail);
      if (sendIsScheduled || (delaysDrops && step.equals("drop"))) {
        return;
      }
      sendIsScheduled = true;
    }
    try {
      current.connections().ioThread().execute(this::send);
    } catch (RejectedExecutionException hasLeft) {
      generation = null;
    }
  }

  private void send() {
    Generation current;
    List<String> arguments;
    synchronized (this) {
      sendIsScheduled = false;
      current = generation;
      if (current == null || steps.isEmpty()) {
        return;
      }
      arguments = new ArrayList<>(fixedArguments.size() + steps.size());
      arguments.addAll(fixedArguments);
      arguments.addAll(steps);
      steps.clear();
    }
    try {
      Future<?> unused =
          current
              .connections()
              .runLoaded(SCRIPT, arguments.toArray(String[]::new))
              .thenAccept(reply -> receiveAll(current, reply))
              .exceptionally(
                  failure -> {
                    current.fail(failure);
                    return null;
                  });
    } catch (RuntimeException e) {
      current.fail(e);
    }
  }

  private void receiveAll(Generation sentIn, List<Object> reply) {
    if (sentIn == generation) {
      reply.forEach(event -> receive((String) event));
    }
  }
}
