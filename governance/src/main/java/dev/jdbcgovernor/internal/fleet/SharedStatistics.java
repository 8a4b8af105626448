package dev.jdbcgovernor.internal.fleet;

import dev.jdbcgovernor.internal.sql.QualifiedName;
import dev.jdbcgovernor.internal.statistics.SharedTable;
import dev.jdbcgovernor.internal.statistics.TableDelta;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * What the members know of one database's tables, and which member is analyzing which table. Times
 * are in microseconds on the store's clock.
 */
public interface SharedStatistics {
  /** The most tables that one exchange takes, and the most others that it returns. */
  int PAGE = 100;

  /**
   * What the store answers.
   *
   * @param cursor where the next exchange goes on
   * @param hasMore whether it would return more tables at once
   * @param heldFor after a claim, how long another member has had the table; else negative
   * @param tables those that were sent, and those that have changed since the last cursor
   */
  record Reply(long now, long cursor, boolean hasMore, long heldFor, List<SharedTable> tables) {}

  /**
   * An ANALYZE that was done.
   *
   * @param columns none for all
   */
  record Run(List<String> columns, long tookMicros) {}

  /**
   * Reports tables, and fetches a page of those that have changed.
   *
   * @param columnsSince the cursor at which this round of pages began; older uses are left out
   */
  CompletableFuture<Reply> exchange(long columnsSince, long cursor, List<TableDelta> deltas);

  /**
   * Reports one table, and takes the right to analyze it unless another member has it. The right
   * lasts until it is released, or this member dies or has to join again.
   */
  CompletableFuture<Reply> claim(TableDelta delta);

  /**
   * Gives the right back, if this member has it.
   *
   * @param run null if none was done
   */
  CompletableFuture<?> release(QualifiedName table, @Nullable Run run);
}
