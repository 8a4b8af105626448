package dev.jdbcgovernor.internal.admin;

import dev.jdbcgovernor.QueueSnapshot;
import dev.jdbcgovernor.internal.admission.AdmissionQueue;
import dev.jdbcgovernor.internal.admission.QueueStatus;
import dev.jdbcgovernor.internal.admission.QueueTimings;
import dev.jdbcgovernor.internal.util.Words;
import dev.jdbcgovernor.rules.QueueMode;
import dev.jdbcgovernor.rules.QueueRules;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** A queue's rules with its counts. Connections that enforce and that observe have a queue each. */
final class QueueSnapshots {
  private QueueSnapshots() {}

  static QueueSnapshot of(
      String warehouse,
      QueueRules rules,
      List<AdmissionQueue> live,
      Map<AdmissionQueue, Integer> executing) {
    List<QueueStatus> counts = live.stream().map(AdmissionQueue::status).toList();
    List<QueueTimings> timings = live.stream().map(AdmissionQueue::timings).toList();
    Map<String, Long> refusals = byName(counts, QueueStatus::refusals);
    Map<String, Long> loans = byName(counts, QueueStatus::loans);
    boolean observes =
        live.isEmpty()
            ? rules.mode() == QueueMode.OBSERVE
            : live.stream().allMatch(queue -> queue.limits().observeOnly());
    return new QueueSnapshot(
        warehouse,
        rules.name(),
        rules.maxConcurrency(),
        rules.maxQueueSize(),
        rules.queueTimeoutMs(),
        rules.computingResource().toString(),
        rules.serverlessPriority(),
        (int) sum(counts, QueueStatus::running),
        (int) sum(counts, QueueStatus::waiting),
        sum(refusals.values(), count -> count),
        sum(loans.values(), count -> count),
        (observes ? QueueMode.OBSERVE : QueueMode.ENFORCE).toString(),
        counts.stream().mapToInt(QueueStatus::limit).min().orElse(rules.maxConcurrency()),
        counts.stream().mapToInt(QueueStatus::peak).max().orElse(0),
        sum(counts, QueueStatus::wouldHaveWaited),
        sum(counts, QueueStatus::wouldHaveBeenRefused),
        sum(timings, QueueTimings::overruns),
        refusals,
        loans,
        sum(timings, QueueTimings::waits),
        sum(timings, QueueTimings::waited) / 1e6,
        sum(timings, QueueTimings::executions),
        sum(timings, QueueTimings::executed) / 1e6,
        (int) sum(live, queue -> executing.getOrDefault(queue, 0)),
        rules.properties());
  }

  private static <T> long sum(Collection<T> items, ToLongFunction<T> count) {
    return items.stream().mapToLong(count).sum();
  }

  private static Map<String, Long> byName(
      List<QueueStatus> counts, Function<QueueStatus, Map<? extends Enum<?>, Long>> kinds) {
    Map<String, Long> sums = new TreeMap<>();
    for (QueueStatus status : counts) {
      kinds.apply(status).forEach((kind, count) -> sums.merge(Words.of(kind), count, Long::sum));
    }
    return Collections.unmodifiableMap(sums);
  }
}
