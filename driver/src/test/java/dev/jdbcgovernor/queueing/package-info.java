/**
 * The queueing promises, proved against real databases by both ways in.
 *
 * <p>Start at {@code Staged}: such a test gets a {@code Stage}, on which each {@code Actor} is one
 * application thread with its connection. A {@code Barrier} keeps a statement at work for as long
 * as the test needs, so no test sleeps or measures time.
 */
package dev.jdbcgovernor.queueing;
