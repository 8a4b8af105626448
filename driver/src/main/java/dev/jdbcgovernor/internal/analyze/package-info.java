/**
 * Feeds the statistics policy, and runs the ANALYZE that it finds due. Start at {@link
 * dev.jdbcgovernor.internal.analyze.Statistics}. Tables that every session can see are analyzed on
 * a connection of ours; those that only one can, by {@code SessionAnalysis} on that one.
 */
@NullMarked
package dev.jdbcgovernor.internal.analyze;

import org.jspecify.annotations.NullMarked;
