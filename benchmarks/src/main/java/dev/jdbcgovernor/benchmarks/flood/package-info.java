/**
 * Lookups beside a flood of reports. Start at {@link dev.jdbcgovernor.benchmarks.flood.FloodRun}.
 */
@NullMarked
package dev.jdbcgovernor.benchmarks.flood;

import org.jspecify.annotations.NullMarked;
