package dev.jdbcgovernor.internal.operate;

import dev.jdbcgovernor.QueueSnapshot;
import dev.jdbcgovernor.internal.config.Settings;
import dev.jdbcgovernor.internal.plan.Plan;
import dev.jdbcgovernor.internal.queue.Ticket;
import dev.jdbcgovernor.internal.rules.Vocabulary;
import dev.jdbcgovernor.internal.runtime.Governance;
import dev.jdbcgovernor.internal.session.QueueScope;
import dev.jdbcgovernor.internal.session.Run;
import dev.jdbcgovernor.internal.session.Runs;
import dev.jdbcgovernor.internal.store.InvalidEditException;
import dev.jdbcgovernor.internal.store.RulesEdit;
import dev.jdbcgovernor.internal.util.Log;
import dev.jdbcgovernor.rules.ComputingResource;
import dev.jdbcgovernor.rules.Rules;
import java.sql.SQLException;
import java.sql.SQLNonTransientException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Commands that are carried out together: all are checked, and then the rules change in one step.
 */
final class CommandGroup {
  private static final String ELSEWHERE = " Other JVMs are reached through JMX.";

  private final Governance governance;
  private final List<QueueSnapshot> queues;
  private final List<RulesEdit> edits = new ArrayList<>();
  private final List<Command.Clear> clears = new ArrayList<>();
  private final List<String> digestsToCancel = new ArrayList<>();
  private final List<Run> toCancel = new ArrayList<>();
  private final List<QueueScope> scopesToCancel = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();

  private CommandGroup(Governance governance) {
    this.governance = governance;
    this.queues = governance.operations().getQueues();
  }

  /** Returns the warnings. */
  static List<String> run(Governance governance, List<Command> commands) throws SQLException {
    CommandGroup group = new CommandGroup(governance);
    for (Command command : commands) {
      group.add(command);
    }
    return group.carryOut();
  }

  private void add(Command command) throws SQLException {
    if (command instanceof Command.Edit edit) {
      check(edit);
      edits.add(edit.edit());
    } else if (command instanceof Command.Block block) {
      edits.add(new RulesEdit.Block(block.digest(), Instant.now().plus(block.length())));
      if (block.cancelRunning()) {
        digestsToCancel.add(block.digest());
      }
    } else if (command instanceof Command.Clear clear) {
      check(clear);
      clears.add(clear);
    } else if (command instanceof Command.Cancel cancel) {
      Optional<QueueScope> scope =
          QueueScope.in(governance.warehouses()).stream()
              .filter(each -> each.id() == cancel.queryId())
              .findAny();
      if (scope.isPresent()) {
        scopesToCancel.add(scope.get());
      } else {
        toCancel.add(find(cancel.queryId()));
      }
    }
  }

  private List<String> carryOut() throws SQLException {
    // Before the new rules are enforced, which might admit the waiters that are to go.
    Runnable dismissWaiters =
        () -> {
          clears.forEach(this::clear);
          scopesToCancel.forEach(this::cancel);
          stop(toCancel.stream().filter(Run::isWaiting).toList());
        };
    if (edits.isEmpty()) {
      dismissWaiters.run();
    } else {
      store(dismissWaiters);
    }
    digestsToCancel.forEach(this::findRunning);
    stop(toCancel);
    return List.copyOf(warnings);
  }

  private void store(Runnable onceAccepted) throws SQLException {
    try {
      String notStored = governance.edit(edits, onceAccepted);
      if (notStored != null) {
        warnings.add(0, "This change reaches this JVM only, and will not last: " + notStored);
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

  /** Those that wait for the second endpoint are the queue's too. */
  private void clear(Command.Clear clear) {
    boolean any = false;
    for (Run run : Runs.of(governance)) {
      Ticket place = run.placeInLine();
      if (place != null
          && run.warehouse().equalsIgnoreCase(clear.warehouse())
          && run.plan().queueRules().name().equalsIgnoreCase(clear.queue())) {
        any |= place.clear();
      }
    }
    for (QueueScope scope : QueueScope.in(governance.warehouses())) {
      if (scope.warehouse().equalsIgnoreCase(clear.warehouse())
          && scope.ticket().queue().name().equalsIgnoreCase(clear.queue())) {
        any |= scope.ticket().clear();
      }
    }
    if (!any) {
      warnings.add(
          "Nothing was waiting in queue \"" + clear.queue() + "\" in this JVM." + ELSEWHERE);
    }
  }

  private void cancel(QueueScope scope) {
    if (!scope.ticket().cancel()) {
      warnings.add(
          "Scope "
              + scope.id()
              + " has its slot, and only its code can end it; cancel its statement instead");
    }
  }

  private void findRunning(String digest) {
    List<Run> running =
        Runs.of(governance).stream()
            .filter(run -> !run.isWaiting() && hasDigest(run, digest))
            .toList();
    toCancel.addAll(running);
    if (running.isEmpty()) {
      warnings.add("No statement of that digest was running in this JVM." + ELSEWHERE);
    }
  }

  private void stop(List<Run> runs) {
    Runs.stop(runs)
        .forEach(
            (run, failure) ->
                warnings.add(
                    "The driver did not cancel statement "
                        + run.id()
                        + " ("
                        + Log.codeOf(failure)
                        + ")"));
  }

  private void check(Command.Edit edit) throws SQLException {
    requireKnownWarehouse(edit.warehouse());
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

  private void check(Command.Clear clear) throws SQLException {
    requireKnownWarehouse(clear.warehouse());
    List<String> names = new ArrayList<>();
    queues.stream()
        .filter(queue -> queue.warehouse().equalsIgnoreCase(clear.warehouse()))
        .forEach(queue -> names.add(queue.name()));
    for (RulesEdit earlier : edits) {
      if (earlier instanceof RulesEdit.CreateQueue created
          && created.warehouse().equalsIgnoreCase(clear.warehouse())) {
        names.add(created.queue());
      }
    }
    requireKnown("queue", clear.queue(), names);
  }

  private void requireKnownWarehouse(String name) throws SQLException {
    requireKnown(
        "warehouse", name, queues.stream().map(QueueSnapshot::warehouse).distinct().toList());
  }

  private Run find(long queryId) throws SQLException {
    for (Run run : Runs.of(governance)) {
      if (run.id() == queryId) {
        return run;
      }
    }
    throw new SQLNonTransientException(
        "No statement " + queryId + " waits or runs in this JVM." + ELSEWHERE, "42704");
  }

  private static void requireKnown(String kind, String name, List<String> known)
      throws SQLException {
    if (known.stream().noneMatch(name::equalsIgnoreCase)) {
      throw new SQLNonTransientException(
          Vocabulary.of(kind, known, word -> word).unknown(name, "the rules").getMessage(),
          "42704");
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

  private static boolean hasDigest(Run run, String digest) {
    return run.plans().stream()
        .flatMap(plan -> Plan.digestsOf(plan.facts()))
        .anyMatch(digest.strip()::equalsIgnoreCase);
  }
}
