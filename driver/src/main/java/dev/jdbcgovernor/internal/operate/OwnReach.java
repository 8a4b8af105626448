package dev.jdbcgovernor.internal.operate;

import dev.jdbcgovernor.internal.members.Members;
import dev.jdbcgovernor.internal.runtime.Governance;
import dev.jdbcgovernor.internal.store.InvalidEditException;
import dev.jdbcgovernor.internal.store.RulesEdit;
import dev.jdbcgovernor.internal.store.RulesStore;
import dev.jdbcgovernor.rules.Rules;
import java.util.List;

/** The reach of a command on a connection, or through Java or JMX. */
record OwnReach(Governance governance) implements Reach {
  @Override
  public Members members() {
    return governance.members();
  }

  @Override
  public Rules rules() {
    return governance.rules();
  }

  @Override
  public boolean allowsServerless() {
    return governance.hasServerless();
  }

  @Override
  public List<String> edit(List<RulesEdit> edits, Runnable onceAccepted)
      throws InvalidEditException {
    RulesStore.Change change = governance.edit(edits, onceAccepted);
    if (change.notStored() != null) {
      return List.of("This change reaches this JVM only, and will not last: " + change.notStored());
    }
    if (governance.source().isFleet()) {
      return Rollout.announce(members(), change.version());
    }
    return members().isFleet()
        ? List.of("This change reaches only the members that read the same rules file")
        : List.of();
  }
}
