/**
 * What admission through Redis costs. Start at {@link dev.jdbcgovernor.benchmarks.fleet.FleetRun}.
 */
@NullMarked
package dev.jdbcgovernor.benchmarks.fleet;

import org.jspecify.annotations.NullMarked;
