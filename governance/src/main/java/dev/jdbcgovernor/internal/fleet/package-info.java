/**
 * The seam between the core and a store that several JVMs share. Start at {@link
 * dev.jdbcgovernor.internal.fleet.Fleet}; the Redis module implements it.
 */
@NullMarked
package dev.jdbcgovernor.internal.fleet;

import org.jspecify.annotations.NullMarked;
