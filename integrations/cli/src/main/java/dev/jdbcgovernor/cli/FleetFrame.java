package dev.jdbcgovernor.cli;

import static java.util.Comparator.comparingLong;

import dev.jdbcgovernor.FleetOperator;
import dev.jdbcgovernor.FleetView;
import dev.jdbcgovernor.QueueSnapshot;
import dev.jdbcgovernor.StatementSnapshot;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * One snapshot of a fleet, as {@code top} shows it.
 *
 * @param waiting the oldest first
 * @param running the oldest first
 */
record FleetFrame(
    Instant time,
    List<Queue> queues,
    List<Member> members,
    List<Statement> waiting,
    List<Statement> running,
    List<String> warnings) {

  /**
   * The members' counts, added up.
   *
   * @param maxConcurrency as the rules write it; several values where members differ
   */
  record Queue(
      String warehouse,
      String name,
      String maxConcurrency,
      String maxQueueSize,
      long running,
      long waiting,
      long oldestWaitMs,
      long refusals) {}

  record Member(String name, boolean answered, long running, long waiting) {}

  record Statement(String member, StatementSnapshot statement) {
    boolean waits() {
      return statement.status().equals("QUEUE");
    }

    boolean isIn(QueueSnapshot queue) {
      return statement.warehouse().equalsIgnoreCase(queue.warehouse())
          && statement.queue().equalsIgnoreCase(queue.name());
    }
  }

  /** Keeps that many of the waiting statements, and as many of the running. */
  static FleetFrame of(FleetOperator fleet, int rows) throws SQLException {
    Set<String> names = new TreeSet<>(fleet.members());
    FleetView<QueueSnapshot> queues = fleet.queues();
    FleetView<StatementSnapshot> activity = fleet.activity();
    names.addAll(activity.byMember().keySet());
    List<Statement> all = new ArrayList<>();
    activity.byMember().forEach((who, own) -> own.forEach(s -> all.add(new Statement(who, s))));
    all.sort(comparingLong((Statement each) -> each.statement().durationMs()).reversed());

    Map<String, List<QueueSnapshot>> byQueue = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (QueueSnapshot queue : queues.rows()) {
      byQueue
          .computeIfAbsent(queue.warehouse() + "\n" + queue.name(), key -> new ArrayList<>())
          .add(queue);
    }
    Set<String> warnings = new LinkedHashSet<>(queues.warnings());
    warnings.addAll(activity.warnings());
    return new FleetFrame(
        Instant.now(),
        byQueue.values().stream().map(copies -> queue(copies, all)).toList(),
        names.stream()
            .map(name -> member(name, activity.byMember().containsKey(name), all))
            .toList(),
        all.stream().filter(Statement::waits).limit(rows).toList(),
        all.stream().filter(each -> !each.waits()).limit(rows).toList(),
        List.copyOf(warnings));
  }

  private static Queue queue(List<QueueSnapshot> copies, List<Statement> all) {
    QueueSnapshot first = copies.get(0);
    List<Statement> own = all.stream().filter(each -> each.isIn(first)).toList();
    // A queue without a limit counts no slots.
    long running = copies.stream().mapToLong(q -> Math.max(q.running(), q.executing())).sum();
    return new Queue(
        first.warehouse(),
        first.name(),
        property(copies, "max_concurrency"),
        property(copies, "max_queue_size"),
        running,
        copies.stream().mapToLong(QueueSnapshot::waiting).sum(),
        own.stream()
            .filter(Statement::waits)
            .mapToLong(each -> each.statement().queueTimeMs())
            .max()
            .orElse(0),
        copies.stream().mapToLong(QueueSnapshot::refusals).sum());
  }

  private static String property(List<QueueSnapshot> copies, String key) {
    Stream<String> values = copies.stream().map(queue -> queue.properties().getOrDefault(key, "?"));
    return String.join("|", values.distinct().sorted().toList());
  }

  private static Member member(String name, boolean answered, List<Statement> all) {
    List<Statement> own = all.stream().filter(each -> each.member().equals(name)).toList();
    long waiting = own.stream().filter(Statement::waits).count();
    return new Member(name, answered, own.size() - waiting, waiting);
  }
}
