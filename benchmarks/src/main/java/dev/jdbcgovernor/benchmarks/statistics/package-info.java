/**
 * What ANALYZE gains and costs. Start at {@link
 * dev.jdbcgovernor.benchmarks.statistics.StaleStatisticsRun}, {@link
 * dev.jdbcgovernor.benchmarks.statistics.LifeCycleRun} and {@link
 * dev.jdbcgovernor.benchmarks.statistics.AnalyzeCostRun}.
 */
@NullMarked
package dev.jdbcgovernor.benchmarks.statistics;

import org.jspecify.annotations.NullMarked;
