package dev.jdbcgovernor.internal.operate;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.DigestSnapshot;
import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.GovernorListener;
import dev.jdbcgovernor.QueueSnapshot;
import dev.jdbcgovernor.StatementSnapshot;
import dev.jdbcgovernor.internal.config.Settings;
import dev.jdbcgovernor.internal.history.Trace;
import dev.jdbcgovernor.internal.parser.Dialect;
import dev.jdbcgovernor.internal.plan.Plan;
import dev.jdbcgovernor.internal.queue.QueryQueue;
import dev.jdbcgovernor.internal.queue.QueueStatus;
import dev.jdbcgovernor.internal.queue.Ticket;
import dev.jdbcgovernor.internal.rules.Vocabulary;
import dev.jdbcgovernor.internal.runtime.Governance;
import dev.jdbcgovernor.internal.session.Run;
import dev.jdbcgovernor.internal.session.Runs;
import dev.jdbcgovernor.internal.store.InvalidEditException;
import dev.jdbcgovernor.internal.store.RulesEdit;
import dev.jdbcgovernor.internal.util.Log;
import dev.jdbcgovernor.rules.ComputingResource;
import dev.jdbcgovernor.rules.QueueRules;
import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.rules.WarehouseRules;
import java.sql.SQLException;
import java.sql.SQLNonTransientException;
import java.sql.SQLSyntaxErrorException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** The state and the commands of one rules source, in this JVM. */
public final class Operations implements Governor {
  private static final String ELSEWHERE = " Other JVMs are reached through JMX.";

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
  public List<String> execute(String script) throws SQLException {
    List<Command> commands = new ArrayList<>();
    for (ScriptPart part : ScriptPart.of(script, Dialect.POSTGRESQL)) {
      if (!part.isCommand()) {
        throw new SQLSyntaxErrorException(
            "Statement " + part.number() + " is not a CALL hg_* or GOVERNOR command", "42601");
      }
      commands.add(
          CommandParser.parse(
              part,
              Rules.DEFAULT_WAREHOUSE,
              index -> {
                throw new SQLSyntaxErrorException("Parameters need a PreparedStatement", "07001");
              }));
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
    find(queryId).stop();
  }

  @Override
  public void addListener(GovernorListener listener) {
    governance.watch().add(requireNonNull(listener, "listener"));
  }

  @Override
  public void removeListener(GovernorListener listener) {
    governance.watch().remove(listener);
  }

  /** Checks every command, changes the rules in one step, and then acts on statements. */
  public List<String> run(List<Command> commands) throws SQLException {
    List<RulesEdit> edits = new ArrayList<>();
    List<Run> toCancel = new ArrayList<>();
    for (Command command : commands) {
      if (command instanceof Command.Edit edit) {
        check(edit);
        edits.add(edit.edit());
      } else if (command instanceof Command.Block block) {
        edits.add(new RulesEdit.Block(block.digest(), Instant.now().plus(block.length())));
      } else if (command instanceof Command.Clear clear) {
        check(clear, edits);
      } else if (command instanceof Command.Cancel cancel) {
        toCancel.add(find(cancel.queryId()));
      }
    }
    List<String> warnings = new ArrayList<>();
    // Waiters go first, or a later command of the script might admit them.
    Map<Command.Clear, List<Ticket>> toClear = new LinkedHashMap<>();
    commands.stream()
        .filter(Command.Clear.class::isInstance)
        .map(Command.Clear.class::cast)
        .forEach(clear -> toClear.put(clear, waitersOf(clear)));
    if (!edits.isEmpty()) {
      store(edits, warnings);
    }
    toClear.forEach(
        (clear, waiters) -> {
          if (waiters.stream().filter(Ticket::clear).count() == 0) {
            warnings.add(
                "Nothing was waiting in queue \"" + clear.queue() + "\" in this JVM." + ELSEWHERE);
          }
        });
    for (Command command : commands) {
      if (command instanceof Command.Block block && block.cancelRunning()) {
        List<Run> running =
            Runs.of(governance).stream()
                .filter(run -> !run.isWaiting() && hasDigest(run, block.digest()))
                .toList();
        toCancel.addAll(running);
        if (running.isEmpty()) {
          warnings.add("No statement of that digest was running in this JVM." + ELSEWHERE);
        }
      }
    }
    for (Run run : toCancel) {
      try {
        run.stop();
      } catch (SQLException e) {
        warnings.add(
            "The driver did not cancel statement " + run.id() + " (" + Log.codeOf(e) + ")");
      }
    }
    return List.copyOf(warnings);
  }

  /** Brings statements that are under way into line with new rules. */
  public void rulesChanged(Rules after) {
    for (Run run : Runs.of(governance)) {
      if (!run.isWaiting()) {
        run.adopt();
        continue;
      }
      boolean blocked =
          run.plans().stream()
              .map(plan -> Plan.blockOf(plan.facts(), after))
              .anyMatch(block -> block != null && block.until().isAfter(Instant.now()));
      WarehouseRules warehouse = after.warehouses().get(run.warehouse());
      QueueRules queue =
          warehouse == null ? null : warehouse.queues().get(run.plan().queueRules().name());
      if (blocked
          || (queue != null
              && queue.computingResource() != run.plan().queueRules().computingResource())) {
        run.reconsider();
      }
    }
  }

  private void store(List<RulesEdit> edits, List<String> warnings) throws SQLException {
    try {
      String notStored = governance.edit(edits);
      if (notStored != null) {
        warnings.add("This change reaches this JVM only, and will not last: " + notStored);
      }
    } catch (InvalidEditException e) {
      String state =
          switch (e.kind()) {
            case DUPLICATE -> "42710";
            case UNKNOWN_NAME -> "42704";
            case BAD_VALUE -> "22023";
            case STORE -> "58030";
          };
      throw new SQLNonTransientException(e.getMessage(), state);
    }
  }

  private void check(Command.Edit edit) throws SQLException {
    requireKnown(
        "warehouse", edit.warehouse(), getQueues().stream().map(QueueSnapshot::warehouse).toList());
    if (!governance.hasServerless()
        && edit.edit() instanceof RulesEdit.SetQueueProperty set
        && makesServerless(set)) {
      throw new SQLNonTransientException(
          "computing_resource cannot be serverless, because "
              + Settings.SERVERLESS_URL
              + " is not set",
          "55000");
    }
  }

  private static boolean makesServerless(RulesEdit.SetQueueProperty set) {
    try {
      Rules trial =
          Rules.builder().queue("trial", queue -> queue.set(set.key(), set.value())).build();
      return trial.warehouses().values().stream()
          .flatMap(w -> w.queues().values().stream())
          .anyMatch(queue -> queue.computingResource() == ComputingResource.SERVERLESS);
    } catch (IllegalArgumentException reportedByTheEdit) {
      return false;
    }
  }

  private void check(Command.Clear clear, List<RulesEdit> earlier) throws SQLException {
    List<QueueSnapshot> queues = getQueues();
    requireKnown(
        "warehouse", clear.warehouse(), queues.stream().map(QueueSnapshot::warehouse).toList());
    List<String> names = new ArrayList<>();
    queues.stream()
        .filter(queue -> queue.warehouse().equalsIgnoreCase(clear.warehouse()))
        .forEach(queue -> names.add(queue.name()));
    for (RulesEdit edit : earlier) {
      if (edit instanceof RulesEdit.CreateQueue created
          && created.warehouse().equalsIgnoreCase(clear.warehouse())) {
        names.add(created.queue());
      }
    }
    requireKnown("queue", clear.queue(), names);
  }

  private static void requireKnown(String kind, String name, List<String> known)
      throws SQLException {
    if (known.stream().noneMatch(name::equalsIgnoreCase)) {
      throw new SQLNonTransientException(
          Vocabulary.of(kind, known, word -> word).unknown(name, "the rules").getMessage(),
          "42704");
    }
  }

  private Run find(long queryId) throws SQLException {
    return Runs.of(governance).stream()
        .filter(run -> run.id() == queryId)
        .findFirst()
        .orElseThrow(
            () ->
                new SQLNonTransientException(
                    "No statement " + queryId + " waits or runs in this JVM." + ELSEWHERE,
                    "42704"));
  }

  private static boolean hasDigest(Run run, String digest) {
    return run.plans().stream()
        .flatMap(plan -> Plan.digestsOf(plan.facts()))
        .anyMatch(digest.strip()::equalsIgnoreCase);
  }

  /** Those that wait for the second endpoint are the queue's too. */
  private List<Ticket> waitersOf(Command.Clear clear) {
    return Runs.of(governance).stream()
        .filter(
            run ->
                run.warehouse().equalsIgnoreCase(clear.warehouse())
                    && run.plan().queueRules().name().equalsIgnoreCase(clear.queue()))
        .map(Run::placeInLine)
        .filter(Objects::nonNull)
        .toList();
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
