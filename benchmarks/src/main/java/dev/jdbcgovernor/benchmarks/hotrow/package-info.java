/**
 * Transactions that block each other while they hold slots. Start at {@link
 * dev.jdbcgovernor.benchmarks.hotrow.HotRowRun}.
 */
@NullMarked
package dev.jdbcgovernor.benchmarks.hotrow;

import org.jspecify.annotations.NullMarked;
