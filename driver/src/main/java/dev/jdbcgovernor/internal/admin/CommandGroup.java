package dev.jdbcgovernor.internal.admin;

import dev.jdbcgovernor.FleetView;
import dev.jdbcgovernor.internal.admin.CancelRequest.Extent;
import dev.jdbcgovernor.internal.rules.store.InvalidEditException;
import dev.jdbcgovernor.internal.rules.store.RulesEdit;
import dev.jdbcgovernor.internal.runtime.Settings;
import dev.jdbcgovernor.rules.ComputingResource;
import dev.jdbcgovernor.rules.Rules;
import java.sql.SQLException;
import java.sql.SQLNonTransientException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Commands that are carried out together: all are checked, and then the rules change in one step.
 */
final class CommandGroup {
  private final CommandTarget target;
  private final List<RulesEdit> edits = new ArrayList<>();
  private final List<Command.Clear> clears = new ArrayList<>();
  private final List<String> digestsToCancel = new ArrayList<>();
  private final List<Long> toCancel = new ArrayList<>();
  private final KnownQueues known;

  /** The members on which the statements to cancel were found. */
  private final Set<String> owners = new HashSet<>();

  private final Set<String> warnings = new LinkedHashSet<>();

  private CommandGroup(CommandTarget target) {
    this.target = target;
    this.known = new KnownQueues(target);
  }

  /** Returns the warnings, and then the lines of each SHOW. */
  static List<String> run(CommandTarget target, List<Command> commands) throws SQLException {
    CommandGroup group = new CommandGroup(target);
    for (Command command : commands) {
      group.add(command);
    }
    group.findStatements();
    List<String> lines = new ArrayList<>(group.apply());
    for (Command command : commands) {
      if (command instanceof Command.Show show) {
        lines.addAll(show.listing().lines(target.members()));
      }
    }
    return List.copyOf(lines);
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
      known.requireQueue(clear.warehouse(), clear.queue());
      clears.add(clear);
    } else if (command instanceof Command.Cancel cancel) {
      toCancel.add(cancel.queryId());
    }
  }

  private void findStatements() throws SQLException {
    if (toCancel.isEmpty()) {
      return;
    }
    FleetView<CancelRequest.Result> found =
        target
            .members()
            .ask(Questions.CANCEL, new CancelRequest(Extent.NONE, toCancel, List.of(), List.of()));
    for (long id : toCancel) {
      List<String> members =
          found.byMember().entrySet().stream()
              .filter(each -> each.getValue().stream().anyMatch(r -> r.queryIds().contains(id)))
              .map(each -> each.getKey())
              .toList();
      if (members.isEmpty()) {
        List<String> lines =
            new ArrayList<>(List.of("No statement " + id + " waits or runs" + here()));
        lines.addAll(found.warnings());
        throw new SQLNonTransientException(String.join(" ", lines), "42704");
      }
      owners.addAll(members);
    }
  }

  private List<String> apply() throws SQLException {
    if (edits.isEmpty()) {
      cancel(new CancelRequest(Extent.ALL, toCancel, clears, List.of()));
      return List.copyOf(warnings);
    }
    // Waiters are cancelled before the new rules are enforced, because those rules might admit
    // them.
    Set<String> all =
        new LinkedHashSet<>(
            store(() -> cancel(new CancelRequest(Extent.WAITING, toCancel, clears, List.of()))));
    cancel(new CancelRequest(Extent.ALL, toCancel, List.of(), digestsToCancel));
    all.addAll(warnings);
    return List.copyOf(all);
  }

  private List<String> store(Runnable onceAccepted) throws SQLException {
    try {
      return target.edit(edits, onceAccepted);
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

  private void cancel(CancelRequest request) {
    if (request.isEmpty()) {
      return;
    }
    FleetView<CancelRequest.Result> answers = target.members().ask(Questions.CANCEL, request);
    List<CancelRequest.Result> results = answers.rows();
    for (Command.Clear clear : request.clears()) {
      if (results.stream().noneMatch(result -> result.clears().contains(clear))) {
        warnings.add("Nothing was waiting in queue \"" + clear.queue() + "\"" + here());
      }
    }
    for (String digest : request.digests()) {
      if (results.stream().noneMatch(result -> result.digests().contains(digest))) {
        warnings.add("No statement of that digest was running" + here());
      }
    }
    results.forEach(result -> warnings.addAll(result.failures()));
    // A cancel that has reached its statement does not care who else is silent.
    if (!request.clears().isEmpty()
        || !request.digests().isEmpty()
        || !answers.byMember().keySet().containsAll(owners)) {
      warnings.addAll(answers.warnings());
    }
  }

  private String here() {
    return target.members().isFleet()
        ? " in the fleet."
        : " in this JVM. Other JVMs are reached through JMX.";
  }

  private void check(Command.Edit edit) throws SQLException {
    known.requireWarehouse(edit.warehouse());
    if (edit.edit() instanceof RulesEdit.CreateQueue created) {
      known.add(created.warehouse(), created.queue());
    }
    if (!target.allowsServerless()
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
}
