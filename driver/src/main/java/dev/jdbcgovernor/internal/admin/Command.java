package dev.jdbcgovernor.internal.admin;

import dev.jdbcgovernor.internal.rules.store.RulesEdit;
import java.time.Duration;

/** Something that an operator asks for. */
public sealed interface Command {

  /** A change to the rules. */
  record Edit(String warehouse, RulesEdit edit) implements Command {}

  /** Refuses a queue's waiters. */
  record Clear(String warehouse, String queue) implements Command {}

  /** Stops one shape of statement for a time. */
  record Block(String digest, Duration length, boolean cancelRunning) implements Command {}

  /** Lists something, and changes nothing. */
  record Show(Listing listing) implements Command {}

  /** Ends one statement. */
  record Cancel(long queryId) implements Command {}
}
