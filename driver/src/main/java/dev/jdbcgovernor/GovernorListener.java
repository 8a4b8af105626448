package dev.jdbcgovernor;

import dev.jdbcgovernor.rules.Rules;

/**
 * Hears of events a fraction of a second after them, never on a statement's path. Whatever a
 * listener throws is logged and goes no further.
 */
public interface GovernorListener {

  /**
   * A statement has entered the query log.
   *
   * @param statement one that waited, failed, was refused or was slow
   */
  default void statementLogged(StatementSnapshot statement) {}

  /**
   * Other rules are in force, by a command or a change of the file.
   *
   * @param rules the new ones
   */
  default void rulesChanged(Rules rules) {}

  /**
   * The rules file has changed to something that cannot be used. The last good rules stay.
   *
   * @param problem the file, line and cause
   */
  default void rulesRejected(String problem) {}
}
