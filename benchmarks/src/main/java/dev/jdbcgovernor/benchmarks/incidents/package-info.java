/**
 * Quick work beside heavy work that no rule knows of. Start at {@link
 * dev.jdbcgovernor.benchmarks.incidents.IncidentsRun}.
 */
@NullMarked
package dev.jdbcgovernor.benchmarks.incidents;

import org.jspecify.annotations.NullMarked;
