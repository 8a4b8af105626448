/** Joins rules to the live queues that enforce them. */
@NullMarked
package dev.jdbcgovernor.internal.warehouse;

import org.jspecify.annotations.NullMarked;
