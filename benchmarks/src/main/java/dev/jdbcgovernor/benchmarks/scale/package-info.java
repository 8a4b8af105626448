/**
 * Whether time and memory stay level from a tenth of a large size to the whole. Start at {@link
 * dev.jdbcgovernor.benchmarks.scale.ScaleRun}.
 */
@NullMarked
package dev.jdbcgovernor.benchmarks.scale;

import org.jspecify.annotations.NullMarked;
