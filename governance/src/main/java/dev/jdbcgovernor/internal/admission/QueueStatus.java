package dev.jdbcgovernor.internal.admission;

import java.util.Map;

/**
 * A queue at one instant, with its counts since it was made.
 *
 * @param limit the one in force, which may have been found rather than set
 * @param running the holders of its slots, and their borrowers
 * @param peak the most that have been
 * @param wouldHaveWaited statements that found no free slot in a queue that only observes
 * @param wouldHaveBeenRefused those that would have found the queue full as well
 */
public record QueueStatus(
    int limit,
    int running,
    int peak,
    int waiting,
    Map<LoanReason, Long> loans,
    Map<Refusal.Reason, Long> refusals,
    long wouldHaveWaited,
    long wouldHaveBeenRefused) {}
