package dev.jdbcgovernor.internal.statistics;

/**
 * What a server counts for a table.
 *
 * @param id changes when another table takes the name; 0 where the server has none
 * @param changes a counter of changed rows, or a count of rows; only its movement matters
 * @param resetByAnalyze whether it counts from the last ANALYZE of all columns
 * @param analyses how often anyone has analyzed the table
 * @param analyzedAgo negative if never
 */
public record TableCounters(
    long id, long changes, boolean resetByAnalyze, long analyses, long analyzedAgo) {}
