/**
 * Bounded load runs against throwaway servers, each of which prints Markdown. Start at {@link
 * dev.jdbcgovernor.benchmarks.Benchmarks}.
 */
@NullMarked
package dev.jdbcgovernor.benchmarks;

import org.jspecify.annotations.NullMarked;
