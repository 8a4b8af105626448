package dev.jdbcgovernor.internal.redis;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.jdbcgovernor.internal.fleet.LoanRequest;
import dev.jdbcgovernor.internal.fleet.SharedQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * One member's end of a queue in Redis: it turns calls into the steps of {@code claims.lua}, and
 * that script's news into calls of the owner.
 *
 * <p>Steps are sent by the I/O thread, all that have gathered in one script call. So a release
 * costs its caller no round trip, and the busier a member is, the less each admission costs Redis.
 */
final class RedisQueue implements SharedQueue {
  static final Script SCRIPT = Script.of("uncontended.lua", "line.lua", "claims.lua");

  private static final long DROP_DELAY_MICROS = 1000;

  private final String name;
  private final String self;
  private final Owner owner;
  private final RedisQueues all;

  // Guarded by this. Nothing blocks under it.
  private final List<String> steps = new ArrayList<>();
  private List<String> head = List.of();
  private boolean sendIsDue;
  private boolean holdsBackDrops;

  /** That of the last restart. Steps of an earlier term would be counted twice. */
  private volatile @Nullable Term term;

  /** Only the I/O thread uses it. */
  private @Nullable Future<?> alarm;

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
    Term current = all.term();
    term = current;
    steps.clear();
    if (current != null) {
      head =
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
  public void lineUp(long claim, boolean urgent, long waitedNanos) {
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
  public void plead(long claim, LoanRequest plea) {
    add("plead", claim, PleaText.of(plea));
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

  /** Has Redis admit whom it can, and tell the counts. */
  void look() {
    add("look", 0, "");
  }

  /** News that reaches a member whose lease has run out may be of slots that others now have. */
  void hear(String news) {
    Term current = term;
    if (current == null || current.isOver()) {
      return;
    }
    String[] words = news.split(" ", 4);
    switch (words[0]) {
      case "granted" -> owner.granted(Long.parseLong(words[1]));
      case "granted-with-spare" -> {
        holdBackDrops(current);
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
      case "plea" -> all.pleas().add(owner, words[1] + " " + words[2], PleaText.parse(words[3]));
      case "wake" -> lookAfter(current, Long.parseLong(words[1]));
      case "stale" -> current.end();
      default -> throw new IllegalArgumentException("Unknown news");
    }
  }

  private void lookAfter(Term current, long micros) {
    if (alarm != null) {
      alarm.cancel(false);
    }
    alarm = current.link().ioThread().schedule(this::look, micros, MICROSECONDS);
  }

  /**
   * While the queue has slots to spare, nobody needs a freed one at once. A quick statement's
   * release then leaves with the next step, and spares its caller the waking of the I/O thread.
   */
  private synchronized void holdBackDrops(Term current) {
    if (!holdsBackDrops) {
      Future<?> unused =
          current.link().ioThread().schedule(this::sendDrops, DROP_DELAY_MICROS, MICROSECONDS);
      holdsBackDrops = true;
    }
  }

  private void sendDrops() {
    synchronized (this) {
      holdsBackDrops = false;
    }
    send();
  }

  private void add(String step, long claim, String detail) {
    Term current;
    synchronized (this) {
      current = term;
      if (current == null) {
        return;
      }
      steps.add(step);
      steps.add(Long.toString(claim));
      steps.add(detail);
      if (sendIsDue || (holdsBackDrops && step.equals("drop"))) {
        return;
      }
      sendIsDue = true;
    }
    try {
      current.link().ioThread().execute(this::send);
    } catch (RejectedExecutionException hasLeft) {
      term = null;
    }
  }

  private void send() {
    Term current;
    List<String> arguments;
    synchronized (this) {
      sendIsDue = false;
      current = term;
      if (current == null || steps.isEmpty()) {
        return;
      }
      arguments = new ArrayList<>(head.size() + steps.size());
      arguments.addAll(head);
      arguments.addAll(steps);
      steps.clear();
    }
    try {
      Future<?> unused =
          current
              .link()
              .runLoaded(SCRIPT, arguments.toArray(String[]::new))
              .thenAccept(reply -> hearAll(current, reply))
              .exceptionally(
                  failure -> {
                    current.fail(failure);
                    return null;
                  });
    } catch (RuntimeException e) {
      current.fail(e);
    }
  }

  private void hearAll(Term sentIn, List<Object> reply) {
    if (sentIn == term) {
      reply.forEach(news -> hear((String) news));
    }
  }
}
