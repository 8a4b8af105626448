package dev.jdbcgovernor.internal.session;

import dev.jdbcgovernor.internal.queue.QueryQueue;
import dev.jdbcgovernor.internal.runtime.Governance;
import java.util.LinkedHashSet;
import java.util.Set;

/** Finds the executions that are under way, which register nowhere: that keeps them cheap. */
public final class Runs {
  private Runs() {}

  /** Those in a queue are found through their tickets, and the rest through their connections. */
  public static Set<Run> of(Governance governance) {
    Set<Run> runs = new LinkedHashSet<>();
    for (QueryQueue queue : governance.queues()) {
      queue.tickets().forEach(ticket -> runs.add((Run) ticket.request()));
    }
    for (Backend backend : Backend.all()) {
      Run run = backend.run;
      if (run != null) {
        runs.add(run);
      }
    }
    runs.removeIf(run -> !run.belongsTo(governance));
    return runs;
  }
}
