package dev.jdbcgovernor;

/**
 * A queue at one instant. A limit of -1 means none.
 *
 * @param warehouse its warehouse
 * @param name its name
 * @param maxConcurrency how many statements may run
 * @param maxQueueSize how many may wait
 * @param queueTimeoutMs how long one may wait
 * @param computingResource {@code local} or {@code serverless}
 * @param serverlessPriority from 1 to 5
 * @param running slots in use; a queue without a limit counts none
 * @param waiting statements in line
 * @param refusals statements that were refused, timed out or cancelled in line, so far
 * @param loans slots that holders have lent, so far
 */
public record QueueSnapshot(
    String warehouse,
    String name,
    int maxConcurrency,
    int maxQueueSize,
    long queueTimeoutMs,
    String computingResource,
    int serverlessPriority,
    int running,
    int waiting,
    long refusals,
    long loans) {}
