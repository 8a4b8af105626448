package dev.jdbcgovernor.internal.plan;

import dev.jdbcgovernor.internal.sql.Control;
import dev.jdbcgovernor.internal.sql.SessionUse;
import dev.jdbcgovernor.internal.sql.SqlFacts;
import dev.jdbcgovernor.internal.sql.StatementFacts;
import java.util.LinkedHashSet;
import java.util.Set;

/** How a statement is tied to the session that it runs in, as far as its text shows. */
public enum SessionDependency {
  NONE,
  /** It reads something that only its session has, or its text is not known well enough to tell. */
  READS_SESSION,
  TAKES_LOCK,
  /** It changes a setting until its transaction ends, or controls that transaction. */
  CHANGES_TRANSACTION,
  CHANGES_SESSION;

  private static final Set<String> SETTING_TAGS = Set.of("SET", "RESET", "USE", "DISCARD");
  private static final Set<String> PORTABLE_TAGS =
      Set.of("SELECT", "INSERT", "UPDATE", "DELETE", "MERGE", "REPLACE", "EXPLAIN");

  static SessionDependency of(SqlFacts facts) {
    SessionDependency strongest = NONE;
    for (StatementFacts statement : new LinkedHashSet<>(facts.statements())) {
      SessionDependency sessionDependency = of(statement);
      strongest = sessionDependency.compareTo(strongest) > 0 ? sessionDependency : strongest;
    }
    return strongest;
  }

  private static SessionDependency of(StatementFacts statement) {
    String tag = statement.commandTag();
    if (SETTING_TAGS.contains(tag.split(" ", 2)[0])) {
      return statement.setsForTransaction() ? CHANGES_TRANSACTION : CHANGES_SESSION;
    }
    if (statement.sessionUses().contains(SessionUse.SETS_STATE)
        || tag.equals("PREPARE")
        || statement.control() instanceof Control.Unknown) {
      return CHANGES_SESSION;
    }
    if (statement.control() != null) {
      return CHANGES_TRANSACTION;
    }
    if (statement.locksRows() || statement.takesNamedLock() || statement.releasesLock()) {
      return TAKES_LOCK;
    }
    boolean portable =
        statement.parsed() && PORTABLE_TAGS.contains(tag) && !statement.changesCatalog();
    return portable && statement.sessionUses().isEmpty() ? NONE : READS_SESSION;
  }
}
