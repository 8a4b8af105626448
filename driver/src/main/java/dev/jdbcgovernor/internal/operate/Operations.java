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
import dev.jdbcgovernor.internal.parser.Dialect;
import dev.jdbcgovernor.internal.queue.QueryQueue;
import dev.jdbcgovernor.internal.queue.QueueStatus;
import dev.jdbcgovernor.internal.runtime.Governance;
import dev.jdbcgovernor.internal.session.Run;
import dev.jdbcgovernor.internal.session.Runs;
import dev.jdbcgovernor.internal.store.RulesEdit;
import dev.jdbcgovernor.rules.QueueRules;
import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.rules.WarehouseRules;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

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
    Map<String, WarehouseRules> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    WarehouseRules onlyDefault =
        requireNonNull(Rules.empty().warehouses().get(Rules.DEFAULT_WAREHOUSE));
    governance.warehouses().forEach(warehouse -> all.put(warehouse.name(), onlyDefault));
    all.putAll(rules().warehouses());
    List<QueueSnapshot> queues = new ArrayList<>();
    all.forEach(
        (name, warehouse) ->
            warehouse.queues().values().forEach(queue -> queues.add(snapshot(name, queue))));
    return List.copyOf(queues);
  }

  @Override
  public List<StatementSnapshot> getActivity() {
    return Trace.snapshots(
        Runs.of(governance).stream()
            .map(Run::trace)
            .filter(Objects::nonNull)
            .sorted(Comparator.comparingLong(Trace::duration).reversed())
            .toList());
  }

  @Override
  public List<StatementSnapshot> getQueryLog() {
    return Trace.snapshots(governance.history().logAfter(0).entries());
  }

  @Override
  public List<DigestSnapshot> getDigests() {
    return governance.history().digests();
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
    List<Command> commands = new ArrayList<>();
    for (ScriptPart part : ScriptPart.of(script, Dialect.POSTGRESQL)) {
      commands.add(CommandParser.parseAlone(part, Rules.DEFAULT_WAREHOUSE));
    }
    return run(commands);
  }

  @Override
  public List<String> setQueueProperty(String warehouse, String queue, String key, String value)
      throws SQLException {
    return run(
        List.of(
            new Command.Edit(
                warehouse, new RulesEdit.SetQueueProperty(warehouse, queue, key, value))));
  }

  @Override
  public void cancel(long queryId) throws SQLException {
    List<String> problems = run(List.of(new Command.Cancel(queryId)));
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
  public List<String> run(List<Command> commands) throws SQLException {
    return CommandGroup.run(governance, commands);
  }

  private QueueSnapshot snapshot(String warehouse, QueueRules queue) {
    List<QueueStatus> live =
        governance.warehouses().stream()
            .filter(candidate -> candidate.name().equalsIgnoreCase(warehouse))
            .map(candidate -> candidate.ruleset().queues().get(queue.name()))
            .filter(Objects::nonNull)
            .map(QueryQueue::status)
            .toList();
    return new QueueSnapshot(
        warehouse,
        queue.name(),
        queue.maxConcurrency(),
        queue.maxQueueSize(),
        queue.queueTimeoutMs(),
        queue.computingResource().name().toLowerCase(Locale.ROOT),
        queue.serverlessPriority(),
        live.stream().mapToInt(QueueStatus::running).sum(),
        live.stream().mapToInt(QueueStatus::waiting).sum(),
        live.stream()
            .flatMap(status -> status.refusals().values().stream())
            .mapToLong(count -> count)
            .sum(),
        live.stream()
            .flatMap(status -> status.loans().values().stream())
            .mapToLong(count -> count)
            .sum());
  }
}
