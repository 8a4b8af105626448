/**
 * The way a statement goes. Start at {@link dev.jdbcgovernor.internal.session.Execution}.
 *
 * <ul>
 *   <li>A {@code Session} is a connection as the application holds it. A {@code Backend} is the
 *       real one, which in a pool serves many sessions.
 *   <li>An {@code Execution} belongs to a JDBC statement, and makes a {@code Run} each time that it
 *       executes. {@code Runs} finds those that are under way, and a {@code QueueScope} holds a
 *       slot for many.
 *   <li>A waiter's {@code ThreadHoldings}, or in another JVM its {@code PleadedHoldings}, find out
 *       by an {@code Inquiry} whether it blocks a slot's holder.
 * </ul>
 */
@NullMarked
package dev.jdbcgovernor.internal.session;

import org.jspecify.annotations.NullMarked;
