/**
 * Queues: who may run now, who waits, and who is refused.
 *
 * <p>Start at {@link dev.jdbcgovernor.internal.admission.AdmissionQueue}, whose operations never
 * block. {@code SlotCounter} counts, {@code WaiterQueue} orders and {@code QueueState} moves
 * tickets. {@link dev.jdbcgovernor.internal.admission.SlotWaiter} is the only code that parks a
 * thread; between naps it asks {@code LoanPolicy} whether a holder that is not at work can spare
 * its slot, and {@link dev.jdbcgovernor.internal.admission.PoolUsage} whether waiters tie up too
 * much of a pool.
 */
@NullMarked
package dev.jdbcgovernor.internal.admission;

import org.jspecify.annotations.NullMarked;
