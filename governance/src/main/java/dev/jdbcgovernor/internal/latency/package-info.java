/**
 * Policies that learn from how long statements take: samples in, a decision out. They know nothing
 * of threads or tickets, and take the time as an argument.
 */
@NullMarked
package dev.jdbcgovernor.internal.latency;

import org.jspecify.annotations.NullMarked;
