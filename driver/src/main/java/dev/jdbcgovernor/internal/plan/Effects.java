package dev.jdbcgovernor.internal.plan;

import dev.jdbcgovernor.internal.sql.Dialect;
import dev.jdbcgovernor.internal.sql.SqlFacts;
import dev.jdbcgovernor.internal.sql.StatementFacts;
import dev.jdbcgovernor.internal.sql.TableName;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What running some SQL does to its session, summed up so that the usual statement costs one test.
 *
 * @param queries it reads or writes data, which fixes a transaction's snapshot
 * @param onlyReads nothing about it needs following
 * @param lastQuery the index of the last statement that is a SELECT; 0 if there is none
 * @param locked the bare names, in lower case, of the tables whose rows it locks
 */
public record Effects(
    boolean queries,
    boolean onlyReads,
    boolean changesRows,
    int lastQuery,
    Set<String> locked,
    SessionDependency sessionDependency,
    @Nullable OwnSql ownSql) {

  /** Stands in {@code locked} for every advisory lock. No table has this name. */
  private static final String NAMED_LOCK = "";

  static Effects of(SqlFacts facts, Dialect dialect) {
    boolean queries = false;
    boolean onlyReads = true;
    boolean changesRows = false;
    Set<String> locked = new HashSet<>();
    int lastQuery = 0;
    for (int i = 0; i < facts.statements().size(); i++) {
      StatementFacts statement = facts.statements().get(i);
      lastQuery = statement.commandTag().equals("SELECT") ? i : lastQuery;
      queries |= !statement.neverQueues() && !statement.commandTag().startsWith("LOCK");
      changesRows |= statement.changesRows();
      onlyReads &=
          statement.control() == null
              && !statement.changesCatalog()
              && !statement.takesSessionLock()
              && !statement.releasesLock();
      statement.writeTables().forEach(table -> locked.add(bareName(table)));
      if (statement.locksRows()) {
        statement.readTables().forEach(table -> locked.add(bareName(table)));
      }
      if (statement.takesNamedLock()) {
        locked.add(NAMED_LOCK);
      }
    }
    SessionDependency sessionDependency = SessionDependency.of(facts);
    return new Effects(
        queries,
        onlyReads
            && !changesRows
            && locked.isEmpty()
            && sessionDependency != SessionDependency.CHANGES_SESSION,
        changesRows,
        lastQuery,
        Set.copyOf(locked),
        sessionDependency,
        OwnSql.of(facts, dialect));
  }

  private static String bareName(TableName table) {
    return table.name().text().toLowerCase(Locale.ROOT);
  }
}
