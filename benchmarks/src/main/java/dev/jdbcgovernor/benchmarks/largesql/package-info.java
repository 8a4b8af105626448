/**
 * The time added to very large statements. Start at {@link
 * dev.jdbcgovernor.benchmarks.largesql.LargeSqlRun}.
 */
@NullMarked
package dev.jdbcgovernor.benchmarks.largesql;

import org.jspecify.annotations.NullMarked;
