package dev.jdbcgovernor;

import java.util.List;

/**
 * One {@code ANALYZE} that has ended.
 *
 * @param startEpochMs when it began
 * @param table qualified and unquoted
 * @param columns empty for all
 * @param reason why it was due, such as {@code bulk_change}
 * @param changes the changed rows, when the run was decided
 * @param liveRows the table's rows, when the run was decided
 * @param awaited whether a statement was waiting for it as it began
 * @param durationMs how long it took
 * @param outcome {@code done}, {@code skipped}, {@code not_permitted} or {@code failed}
 * @param detail the SQLState and vendor code of an error, or empty
 */
public record AnalyzeRunSnapshot(
    long startEpochMs,
    String table,
    List<String> columns,
    String reason,
    long changes,
    long liveRows,
    boolean awaited,
    double durationMs,
    String outcome,
    String detail) {}
