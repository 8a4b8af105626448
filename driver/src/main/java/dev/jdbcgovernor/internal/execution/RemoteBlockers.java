package dev.jdbcgovernor.internal.execution;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.jdbcgovernor.internal.admission.AdmissionQueue;
import dev.jdbcgovernor.internal.admission.Permit;
import dev.jdbcgovernor.internal.fleet.Fleet;
import dev.jdbcgovernor.internal.runtime.GovernorRuntime;
import dev.jdbcgovernor.internal.vendor.LockInspector.BlockedBy;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/**
 * Finds out whether a holder's blocker waits in another queue of another JVM, which may in turn
 * need this queue to move. Only a holder that stays blocked makes this JVM ask the fleet, and the
 * answer serves a later look.
 *
 * <p>A question is a queue, a server and session ids. An answer is the same, with one id.
 */
public final class RemoteBlockers {
  private static final String QUESTION = "who-waits";
  private static final String ANSWER = "waits";
  private static final long PAUSE = TimeUnit.MILLISECONDS.toNanos(100);

  /** A queue that each JVM has for itself is another queue in every other JVM. */
  private static final String NOT_SHARED = "*";

  private static final Cache<Permit, Long> NEXT_QUESTION =
      Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();
  private static final Cache<String, Boolean> ANSWERS =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumSize(10_000)
          .expireAfterWrite(Duration.ofMillis(1500))
          .build();

  private RemoteBlockers() {}

  public static void listenTo(Fleet fleet, GovernorRuntime runtime) {
    fleet.subscribe(ANSWER, (sender, answer) -> ANSWERS.put(answer, true));
    fleet.subscribe(
        QUESTION,
        (sender, question) -> {
          if (!sender.equals(fleet.self())) {
            answer(fleet, runtime, sender, List.of(question.split(" ", -1)));
          }
        });
  }

  static boolean anyOutside(Permit holder, PhysicalConnection physical, BlockedBy blockers) {
    Execution execution = BlockerLookup.executionOf(holder);
    Fleet fleet = execution.session().dataSource().runtime().membership().fleet();
    if (fleet == null) {
      return false;
    }
    String topic = nameOf(execution.warehouse(), holder.queue()) + " " + serverOf(physical) + " ";
    if (blockers.sessionIds().stream().anyMatch(id -> ANSWERS.getIfPresent(topic + id) != null)) {
      return true;
    }
    long now = System.nanoTime();
    if (now - NEXT_QUESTION.get(holder, first -> now + PAUSE) >= 0) {
      NEXT_QUESTION.put(holder, now + PAUSE);
      String ids = blockers.sessionIds().stream().map(String::valueOf).collect(joining(" "));
      Future<?> unused = fleet.publish(QUESTION, topic + ids);
    }
    return false;
  }

  private static void answer(
      Fleet fleet, GovernorRuntime runtime, String asker, List<String> words) {
    String queue = words.get(0);
    String server = words.get(1);
    for (PhysicalConnection physical : PhysicalConnection.all()) {
      AdmissionQueue waitingIn = physical.waitingIn();
      String id = "" + physical.report().id();
      if (waitingIn != null
          && words.subList(2, words.size()).contains(id)
          && server.equals(serverOf(physical))
          && (queue.equals(NOT_SHARED) || !isCalled(queue, waitingIn, runtime))) {
        Future<?> unused = fleet.send(asker, ANSWER, queue + " " + server + " " + id);
      }
    }
  }

  private static boolean isCalled(String name, AdmissionQueue queue, GovernorRuntime runtime) {
    return runtime.warehouses().stream()
        .filter(warehouse -> warehouse.ruleset().queues().containsValue(queue))
        .anyMatch(warehouse -> name.equals(nameOf(warehouse.name(), queue)));
  }

  private static String nameOf(String warehouse, AdmissionQueue queue) {
    return queue.limits().countOverFleet()
        ? URLEncoder.encode((warehouse + "/" + queue.name()).toLowerCase(Locale.ROOT), UTF_8)
        : NOT_SHARED;
  }

  private static String serverOf(PhysicalConnection physical) {
    return URLEncoder.encode(physical.report().server(), UTF_8);
  }
}
