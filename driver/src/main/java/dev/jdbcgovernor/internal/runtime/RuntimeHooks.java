package dev.jdbcgovernor.internal.runtime;

import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.internal.admission.RemoteWaiters;
import dev.jdbcgovernor.internal.fleet.Fleet;
import dev.jdbcgovernor.rules.Rules;

/**
 * What a {@link GovernorRuntime} needs of the layers above it, which know of statements and
 * commands.
 */
public interface RuntimeHooks {
  Governor governor();

  /** Whether some connection or pool has a second endpoint at present. */
  boolean hasServerless();

  /** Sees waiters in other JVMs. */
  RemoteWaiters remoteWaiters();

  /** Called for each new member of the fleet, before it joins. */
  void listenTo(Fleet fleet);

  /** Called once the warehouses have the new rules, under the governance's lock. */
  void rulesChanged(Rules rules);
}
