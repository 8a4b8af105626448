/**
 * Quick HTTP requests beside a flood of slow ones, in the sample shop. Start at {@link
 * dev.jdbcgovernor.benchmarks.http.HttpRun}.
 */
@NullMarked
package dev.jdbcgovernor.benchmarks.http;

import org.jspecify.annotations.NullMarked;
