package dev.jdbcgovernor;

import java.util.List;

/**
 * A stretch of time in which threads waited long for a connection, or work was refused.
 *
 * @param startEpochMs when the trouble began
 * @param endEpochMs when it was last seen
 * @param ongoing true until 30 s have passed without trouble
 * @param callers those that held the most connections, and then those that waited or were refused
 * @param waits how many waits ended at its pools' gates and in its queues
 * @param refusals how many borrows and statements were refused there, or timed out
 * @param summary where it was and who took part, in the sentences that the log gets
 */
public record IncidentSnapshot(
    long startEpochMs,
    long endEpochMs,
    boolean ongoing,
    List<String> callers,
    long waits,
    long refusals,
    String summary) {}
