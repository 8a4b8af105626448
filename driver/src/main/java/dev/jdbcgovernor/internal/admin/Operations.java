package dev.jdbcgovernor.internal.admin;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.AdviceSnapshot;
import dev.jdbcgovernor.AnalyzeRunSnapshot;
import dev.jdbcgovernor.CallerSnapshot;
import dev.jdbcgovernor.ConnectionSnapshot;
import dev.jdbcgovernor.CountersSnapshot;
import dev.jdbcgovernor.DigestSnapshot;
import dev.jdbcgovernor.FleetSnapshot;
import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.GovernorListener;
import dev.jdbcgovernor.IncidentSnapshot;
import dev.jdbcgovernor.LoadSnapshot;
import dev.jdbcgovernor.PoolSnapshot;
import dev.jdbcgovernor.PredicateColumnSnapshot;
import dev.jdbcgovernor.QueueSnapshot;
import dev.jdbcgovernor.RulesChangeSnapshot;
import dev.jdbcgovernor.StatementSnapshot;
import dev.jdbcgovernor.internal.admission.AdmissionQueue;
import dev.jdbcgovernor.internal.admission.BigQueries;
import dev.jdbcgovernor.internal.admission.Warehouse;
import dev.jdbcgovernor.internal.advice.Advisor;
import dev.jdbcgovernor.internal.execution.ActiveExecutions;
import dev.jdbcgovernor.internal.execution.ExecutionReports;
import dev.jdbcgovernor.internal.execution.PoolReports;
import dev.jdbcgovernor.internal.execution.QueueScope;
import dev.jdbcgovernor.internal.monitor.Monitor;
import dev.jdbcgovernor.internal.rules.store.RulesEdit;
import dev.jdbcgovernor.internal.runtime.ExecutionRecord;
import dev.jdbcgovernor.internal.runtime.GovernorRuntime;
import dev.jdbcgovernor.internal.runtime.History;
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
import org.jspecify.annotations.Nullable;

/** The state and the commands of one rules source, in this JVM. */
public final class Operations implements Governor {
  private final GovernorRuntime runtime;
  private final Monitor monitor;

  public Operations(GovernorRuntime runtime) {
    this.runtime = runtime;
    this.monitor = new Monitor(runtime);
  }

  public Monitor monitor() {
    return monitor;
  }

  @Override
  public Rules rules() {
    return runtime.rules();
  }

  @Override
  public List<QueueSnapshot> getQueues() {
    runtime.history().addUntimed();
    Map<String, WarehouseRules> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    WarehouseRules onlyDefault =
        requireNonNull(Rules.empty().warehouses().get(Rules.DEFAULT_WAREHOUSE));
    runtime.warehouses().forEach(warehouse -> all.put(warehouse.name(), onlyDefault));
    all.putAll(rules().warehouses());
    Map<AdmissionQueue, Integer> executing = ActiveExecutions.countInDatabase(runtime);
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
  public List<PoolSnapshot> getPools() {
    return PoolReports.pools(runtime);
  }

  @Override
  public List<ConnectionSnapshot> getConnections() {
    return PoolReports.connections(runtime);
  }

  @Override
  public List<CallerSnapshot> getCallers() {
    return PoolReports.callers(runtime);
  }

  @Override
  public List<LoadSnapshot> timeline() {
    return monitor.timeline();
  }

  @Override
  public List<IncidentSnapshot> getIncidents() {
    return monitor.incidents();
  }

  @Override
  public List<RulesChangeSnapshot> getRulesChanges() {
    return runtime.history().rulesChanges();
  }

  @Override
  public List<StatementSnapshot> getActivity() {
    List<ExecutionRecord> statements = ExecutionReports.ofActive(runtime);
    return Stream.concat(
            QueueScope.in(runtime.warehouses()).stream().map(QueueScope::snapshot),
            ExecutionRecord.snapshots(statements).stream())
        .sorted(Comparator.comparingLong(StatementSnapshot::durationMs).reversed())
        .toList();
  }

  @Override
  public List<StatementSnapshot> getQueryLog() {
    return ExecutionRecord.snapshots(runtime.history().logAfter(0).entries());
  }

  @Override
  public List<DigestSnapshot> getDigests() {
    List<BigQueries> policies =
        runtime.warehouses().stream()
            .flatMap(warehouse -> warehouse.ruleset().bigQueries().stream())
            .toList();
    return runtime
        .history()
        .digests(digest -> policies.stream().anyMatch(policy -> policy.isBig(digest)));
  }

  @Override
  public List<AdviceSnapshot> advise() {
    return Advisor.advise(runtime, user -> true);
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
    History history = runtime.history();
    return new CountersSnapshot(
        history.cacheHits(),
        history.cacheMisses(),
        history.unparsed(),
        StatisticsSnapshots.runsByOutcome(runtime.tableStatsRegistries()),
        history.blocked());
  }

  @Override
  public @Nullable String getRulesProblem() {
    return runtime.rulesProblem();
  }

  @Override
  public List<PredicateColumnSnapshot> getPredicateColumns() {
    return StatisticsSnapshots.predicateColumns(runtime.tableStatsRegistries());
  }

  @Override
  public List<AnalyzeRunSnapshot> getAnalyzeRuns() {
    return StatisticsSnapshots.runs(runtime.tableStatsRegistries());
  }

  @Override
  public FleetSnapshot getFleet() {
    return runtime.membership().snapshot();
  }

  @Override
  public List<String> execute(String script) throws SQLException {
    return run(runtime, CommandParser.parseAll(script, Rules.DEFAULT_WAREHOUSE));
  }

  @Override
  public List<String> setQueueProperty(String warehouse, String queue, String key, String value)
      throws SQLException {
    return run(
        runtime,
        List.of(
            new Command.Edit(
                warehouse, new RulesEdit.SetQueueProperty(warehouse, queue, key, value))));
  }

  @Override
  public void cancel(long queryId) throws SQLException {
    List<String> problems = run(runtime, List.of(new Command.Cancel(queryId)));
    if (!problems.isEmpty()) {
      throw new SQLException(problems.get(0), "HY000");
    }
  }

  @Override
  public void addListener(GovernorListener listener) {
    runtime.listeners().add(requireNonNull(listener, "listener"));
  }

  @Override
  public void removeListener(GovernorListener listener) {
    runtime.listeners().remove(listener);
  }

  /** Carries out all the commands or none, and returns the warnings. */
  public static List<String> run(GovernorRuntime runtime, List<Command> commands)
      throws SQLException {
    return CommandGroup.run(new LocalCommandTarget(runtime), commands);
  }

  private QueueSnapshot snapshot(
      String warehouse, QueueRules queue, Map<AdmissionQueue, Integer> executing) {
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
    return runtime.warehouses().stream()
        .filter(candidate -> candidate.name().equalsIgnoreCase(name));
  }
}
