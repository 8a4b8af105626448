/**
 * Repeats a connection's calls on another connection, so that a statement can wait without a pooled
 * connection, or run on the second endpoint. Start at {@link
 * dev.jdbcgovernor.internal.replay.ReturnableConnection}.
 *
 * <p>Every call goes to the driver at once. It is recorded only after the driver has accepted it.
 */
@NullMarked
package dev.jdbcgovernor.internal.replay;

import org.jspecify.annotations.NullMarked;
