/**
 * Queues and pool gates: who may run now, who waits, and who is refused.
 *
 * <p>Start at {@link dev.jdbcgovernor.internal.admission.AdmissionQueue}. A statement asks it for a
 * slot with a {@link dev.jdbcgovernor.internal.admission.Permit}, and releases that permit when it
 * ends.
 *
 * <ul>
 *   <li>{@code QueueState} has the holders and the waiters, and makes every move between the two.
 *   <li>A {@code SlotSource} says when a slot is free: {@code LocalSlots} in one JVM, and {@code
 *       DistributedSlots} in a fleet.
 *   <li>{@code SlotWaiter} is the only code that parks a thread in a queue.
 *   <li>{@code LoanPolicy} decides when a holder that is not at work lends its slot.
 *   <li>A {@code Warehouse} joins the rules to their queues.
 * </ul>
 *
 * <p>A {@link dev.jdbcgovernor.internal.admission.PoolGate} has the same shape. A {@code Borrow} is
 * its permit, {@code GateState} makes the moves, {@code GateWaiter} parks, and {@code
 * ReservePolicy} decides. {@code ServerThreads} watches both kinds of waiter.
 */
@NullMarked
package dev.jdbcgovernor.internal.admission;

import org.jspecify.annotations.NullMarked;
