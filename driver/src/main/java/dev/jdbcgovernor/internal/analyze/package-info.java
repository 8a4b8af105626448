/**
 * Records what statements read and write, and runs the ANALYZE that becomes due. Start at {@link
 * dev.jdbcgovernor.internal.analyze.StatisticsService}, which serves one database user. {@code
 * TableStatsRegistry} holds the state that all users of a database share.
 *
 * <p>{@code AnalyzeRunner} runs every ANALYZE, for one of three callers: {@code AnalyzeScheduler}
 * in the background, {@code QueryWait} before a query, and {@code SessionAnalysis} for rows that
 * only one connection can see. Only the last uses the application's connection. An {@code
 * AnalyzeJob} does the work on one table, and a {@code RunWatch} makes it give way.
 */
@NullMarked
package dev.jdbcgovernor.internal.analyze;

import org.jspecify.annotations.NullMarked;
