package dev.jdbcgovernor.internal.admin;

import dev.jdbcgovernor.internal.rules.store.InvalidEditException;
import dev.jdbcgovernor.internal.rules.store.RulesEdit;
import dev.jdbcgovernor.internal.rules.store.RulesStore;
import dev.jdbcgovernor.internal.runtime.GovernorRuntime;
import dev.jdbcgovernor.internal.runtime.MemberQueries;
import dev.jdbcgovernor.rules.Rules;
import java.util.List;

/** The target of a command that arrives on a connection, or through Java or JMX. */
record LocalCommandTarget(GovernorRuntime runtime) implements CommandTarget {
  @Override
  public MemberQueries members() {
    return runtime.members();
  }

  @Override
  public Rules rules() {
    return runtime.rules();
  }

  @Override
  public boolean allowsServerless() {
    return runtime.hasServerless();
  }

  @Override
  public List<String> edit(List<RulesEdit> edits, Runnable onceAccepted)
      throws InvalidEditException {
    RulesStore.Change change = runtime.edit(edits, onceAccepted);
    if (change.notStored() != null) {
      return List.of("This change reaches this JVM only, and will not last: " + change.notStored());
    }
    if (runtime.source().isFleet()) {
      return Rollout.announce(members(), change.version());
    }
    return members().isFleet()
        ? List.of("This change reaches only the members that read the same rules file")
        : List.of();
  }
}
