/**
 * The way that a statement goes. Start at {@link dev.jdbcgovernor.internal.execution.Execution}.
 *
 * <ul>
 *   <li>A {@code Session} is a connection as the application holds it. A {@code PhysicalConnection}
 *       is what we know of the driver's connection, which in a pool serves many sessions. Its
 *       {@code Transaction} follows what passes through it.
 *   <li>{@code ActiveExecutions} has the executions that are under way, so that they can be shown,
 *       cancelled and timed out.
 *   <li>A {@code QueueScope} holds one slot for many executions.
 *   <li>{@code LocalWaiterLocks} and {@code RemoteWaiterLocks} find out, by a {@code
 *       BlockerLookup}, whether a waiter blocks the holder of a slot.
 * </ul>
 */
@NullMarked
package dev.jdbcgovernor.internal.execution;

import org.jspecify.annotations.NullMarked;
