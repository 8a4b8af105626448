package dev.jdbcgovernor.internal.operate;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.AnalyzeRunSnapshot;
import dev.jdbcgovernor.CountersSnapshot;
import dev.jdbcgovernor.DigestSnapshot;
import dev.jdbcgovernor.FleetSnapshot;
import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.GovernorListener;
import dev.jdbcgovernor.PredicateColumnSnapshot;
import dev.jdbcgovernor.QueueSnapshot;
import dev.jdbcgovernor.StatementSnapshot;
import dev.jdbcgovernor.internal.history.History;
import dev.jdbcgovernor.internal.history.Trace;
import dev.jdbcgovernor.internal.latency.BigQueries;
import dev.jdbcgovernor.internal.queue.QueryQueue;
import dev.jdbcgovernor.internal.runtime.Governance;
import dev.jdbcgovernor.internal.session.QueueScope;
import dev.jdbcgovernor.internal.session.Run;
import dev.jdbcgovernor.internal.session.Runs;
import dev.jdbcgovernor.internal.store.RulesEdit;
import dev.jdbcgovernor.internal.warehouse.Warehouse;
import dev.jdbcgovernor.rules.QueueRules;
import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.rules.WarehouseRules;
import java.sql.SQLException;
import java.sql.SQLNonTransientException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The state and the commands of one rules source, in this JVM. */
public final class Operations implements Governor {
  private final Governance governance;

  public Operations(Governance governance) {
    this.governance = governance;
  }

  @Override
  public Rules rules() {
    return governance.rules();
  }

  @Override
  public List<QueueSnapshot> getQueues() {
    governance.history().settle();
    Map<String, WarehouseRules> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    WarehouseRules onlyDefault =
        requireNonNull(Rules.empty().warehouses().get(Rules.DEFAULT_WAREHOUSE));
    governance.warehouses().forEach(warehouse -> all.put(warehouse.name(), onlyDefault));
    all.putAll(rules().warehouses());
    Map<QueryQueue, Integer> executing = Runs.executing(governance);
    List<QueueSnapshot> queues = new ArrayList<>();
    all.forEach(
        (name, warehouse) ->
            warehouse
                .queues()
                .values()
                .forEach(queue -> queues.add(snapshot(name, queue, executing))));
    return List.copyOf(queues);
  }

  @Override
  public List<StatementSnapshot> getActivity() {
    List<Trace> statements =
        Runs.of(governance).stream()
            .map(Run::trace)
            .filter(Objects::nonNull)
            .sorted(Comparator.comparingLong(Trace::duration).reversed())
            .toList();
    return Stream.concat(
            QueueScope.in(governance.warehouses()).stream().map(QueueScope::snapshot),
            Trace.snapshots(statements).stream())
        .sorted(Comparator.comparingLong(StatementSnapshot::durationMs).reversed())
        .toList();
  }

  @Override
  public List<StatementSnapshot> getQueryLog() {
    return Trace.snapshots(governance.history().logAfter(0).entries());
  }

  @Override
  public List<DigestSnapshot> getDigests() {
    List<BigQueries> policies =
        governance.warehouses().stream()
            .flatMap(warehouse -> warehouse.ruleset().bigQueries().stream())
            .toList();
    return governance
        .history()
        .digests(digest -> policies.stream().anyMatch(policy -> policy.isBig(digest)));
  }

  @Override
  public Scope enterQueue(String warehouse, String queue) throws SQLException {
    return QueueScope.enter(
        warehousesNamed(warehouse)
            .min(Comparator.comparing(Warehouse::observesOnly))
            .orElseThrow(
                () ->
                    new SQLNonTransientException(
                        "No connection or pool of this JVM uses warehouse \"" + warehouse + '"',
                        "42704")),
        queue);
  }

  @Override
  public CountersSnapshot getCounters() {
    History history = governance.history();
    return new CountersSnapshot(
        history.cacheHits(),
        history.cacheMisses(),
        history.unparsed(),
        StatisticsSnapshots.runsByOutcome(governance.ledgers()));
  }

  @Override
  public List<PredicateColumnSnapshot> getPredicateColumns() {
    return StatisticsSnapshots.predicateColumns(governance.ledgers());
  }

  @Override
  public List<AnalyzeRunSnapshot> getAnalyzeRuns() {
    return StatisticsSnapshots.runs(governance.ledgers());
  }

  @Override
  public FleetSnapshot getFleet() {
    return governance.enrolment().snapshot();
  }

  @Override
  public List<String> execute(String script) throws SQLException {
    return run(governance, CommandParser.parseAll(script, Rules.DEFAULT_WAREHOUSE));
  }

  @Override
  public List<String> setQueueProperty(String warehouse, String queue, String key, String value)
      throws SQLException {
    return run(
        governance,
        List.of(
            new Command.Edit(
                warehouse, new RulesEdit.SetQueueProperty(warehouse, queue, key, value))));
  }

  @Override
  public void cancel(long queryId) throws SQLException {
    List<String> problems = run(governance, List.of(new Command.Cancel(queryId)));
    if (!problems.isEmpty()) {
      throw new SQLException(problems.get(0), "HY000");
    }
  }

  @Override
  public void addListener(GovernorListener listener) {
    governance.listeners().add(requireNonNull(listener, "listener"));
  }

  @Override
  public void removeListener(GovernorListener listener) {
    governance.listeners().remove(listener);
  }

  /** Carries out all the commands or none, and returns the warnings. */
  public static List<String> run(Governance governance, List<Command> commands)
      throws SQLException {
    return CommandGroup.run(new OwnReach(governance), commands);
  }

  private QueueSnapshot snapshot(
      String warehouse, QueueRules queue, Map<QueryQueue, Integer> executing) {
    return QueueSnapshots.of(
        warehouse,
        queue,
        warehousesNamed(warehouse)
            .map(candidate -> candidate.ruleset().queues().get(queue.name()))
            .filter(Objects::nonNull)
            .toList(),
        executing);
  }

  private Stream<Warehouse> warehousesNamed(String name) {
    return governance.warehouses().stream()
        .filter(candidate -> candidate.name().equalsIgnoreCase(name));
  }
}
