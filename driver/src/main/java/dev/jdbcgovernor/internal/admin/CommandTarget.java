package dev.jdbcgovernor.internal.admin;

import dev.jdbcgovernor.internal.rules.store.InvalidEditException;
import dev.jdbcgovernor.internal.rules.store.RulesEdit;
import dev.jdbcgovernor.internal.runtime.MemberQueries;
import dev.jdbcgovernor.rules.Rules;
import java.sql.SQLException;
import java.util.List;

/**
 * What commands act on: this JVM with any fleet that it is in, or a fleet that an operator has
 * connected to.
 */
interface CommandTarget {
  MemberQueries members();

  Rules rules() throws SQLException;

  boolean allowsServerless();

  /**
   * Changes the rules, all or not at all, and returns the warnings.
   *
   * @param onceAccepted runs when nothing can fail any more, before the change is enforced
   */
  List<String> edit(List<RulesEdit> edits, Runnable onceAccepted)
      throws InvalidEditException, SQLException;
}
