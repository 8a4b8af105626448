/**
 * The interfaces between the core and a store that several JVMs share. The Redis module implements
 * them. Start at {@link dev.jdbcgovernor.internal.fleet.Fleet}, which is this JVM as a member. It
 * gives access to {@code SharedQueue}, {@code SharedRules} and {@code SharedStatistics}.
 */
@NullMarked
package dev.jdbcgovernor.internal.fleet;

import org.jspecify.annotations.NullMarked;
