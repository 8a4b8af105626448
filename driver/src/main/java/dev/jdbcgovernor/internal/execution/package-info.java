/**
 * The way a statement goes. Start at {@link dev.jdbcgovernor.internal.execution.StatementExecutor}.
 *
 * <ul>
 *   <li>A {@code Session} is a connection as the application holds it. A {@code PhysicalConnection}
 *       is the real one, which in a pool serves many sessions.
 *   <li>An {@code StatementExecutor} belongs to a JDBC statement, and makes a {@code Execution}
 *       each time that it executes. {@code ActiveExecutions} finds those that are under way, and a
 *       {@code QueueScope} holds a slot for many.
 *   <li>A waiter's {@code LocalWaiterLocks}, or in another JVM its {@code RemoteWaiterLocks}, find
 *       out by an {@code BlockerLookup} whether it blocks a slot's holder.
 * </ul>
 */
@NullMarked
package dev.jdbcgovernor.internal.execution;

import org.jspecify.annotations.NullMarked;
