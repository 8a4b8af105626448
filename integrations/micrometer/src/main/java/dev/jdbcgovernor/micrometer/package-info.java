/**
 * Micrometer meters for a governor. Start at {@link dev.jdbcgovernor.micrometer.GovernorMetrics}.
 */
@NullMarked
package dev.jdbcgovernor.micrometer;

import org.jspecify.annotations.NullMarked;
