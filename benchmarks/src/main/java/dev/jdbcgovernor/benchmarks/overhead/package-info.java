/**
 * What a statement costs through the governor, beside other JDBC wrappers. Start at {@link
 * dev.jdbcgovernor.benchmarks.overhead.OverheadRun}; {@link
 * dev.jdbcgovernor.benchmarks.overhead.Duel} explains the method.
 */
@NullMarked
package dev.jdbcgovernor.benchmarks.overhead;

import org.jspecify.annotations.NullMarked;
