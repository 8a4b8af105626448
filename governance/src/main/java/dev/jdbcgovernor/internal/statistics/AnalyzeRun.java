package dev.jdbcgovernor.internal.statistics;

import dev.jdbcgovernor.internal.sql.QualifiedName;
import java.time.Duration;
import java.time.Instant;

/**
 * One attempt to analyze a table.
 *
 * @param detail the error's codes, or empty
 * @param changesInTransaction how many of the changes were the waiting query's own, uncommitted
 * @param awaited whether a statement was waiting for it as it began
 */
public record AnalyzeRun(
    QualifiedName table,
    String user,
    DueAnalyze due,
    long changesInTransaction,
    boolean awaited,
    Instant start,
    Duration duration,
    Outcome outcome,
    String detail) {}
