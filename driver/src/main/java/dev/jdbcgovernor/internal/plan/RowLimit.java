package dev.jdbcgovernor.internal.plan;

import dev.jdbcgovernor.internal.sql.SqlFacts;
import dev.jdbcgovernor.internal.sql.StatementFacts;
import dev.jdbcgovernor.rules.QueueRules;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * How {@code max_rows} applies to one kind of query.
 *
 * @param observeOnly whether a result with more rows is only counted
 * @param mayStopEarly whether, as far as its text shows, the database may leave out the rest of the
 *     query. That is not so if it takes locks, draws from a sequence or writes a file.
 * @param calledRoutines its functions, which may have effects that the text does not show
 */
public record RowLimit(
    int maxRows, boolean observeOnly, boolean mayStopEarly, Set<String> calledRoutines) {

  /** Null without a limit, and for anything but queries. A write is done, whatever it returns. */
  static @Nullable RowLimit of(int maxRows, boolean observeOnly, SqlFacts facts, Effects effects) {
    List<StatementFacts> parts = facts.statements();
    if (maxRows == QueueRules.NO_LIMIT
        || !parts.stream().allMatch(part -> isQuery(part) || part.neverQueues())) {
      return null;
    }
    return new RowLimit(
        maxRows,
        observeOnly,
        effects.sessionDependency() == SessionDependency.NONE,
        parts.stream()
            .flatMap(part -> part.calledRoutines().stream())
            .collect(Collectors.toUnmodifiableSet()));
  }

  private static boolean isQuery(StatementFacts part) {
    return part.commandTag().equals("SELECT") && !part.changesRows();
  }
}
