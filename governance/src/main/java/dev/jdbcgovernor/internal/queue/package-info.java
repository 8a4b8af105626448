/**
 * Queues: who may run now, who waits, and who is refused.
 *
 * <p>Start at {@link dev.jdbcgovernor.internal.queue.QueryQueue}, whose operations never block.
 * {@code Slots} counts, {@code Line} orders and {@code Roster} moves tickets. {@link
 * dev.jdbcgovernor.internal.queue.Wait} is the only code that parks a thread; between naps it asks
 * {@code Loans} whether a holder that is not at work can spare its slot, and {@link
 * dev.jdbcgovernor.internal.queue.PoolShare} whether waiters tie up too much of a pool.
 */
@NullMarked
package dev.jdbcgovernor.internal.queue;

import org.jspecify.annotations.NullMarked;
