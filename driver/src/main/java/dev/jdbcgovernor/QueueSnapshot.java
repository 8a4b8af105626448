package dev.jdbcgovernor;

import java.util.Map;

/**
 * A queue at one instant. A limit of -1 means none.
 *
 * @param warehouse its warehouse
 * @param name its name
 * @param maxConcurrency how many statements may run; with {@code auto}, its {@code max_limit}
 * @param maxQueueSize how many may wait
 * @param queueTimeoutMs how long one may wait
 * @param computingResource {@code local} or {@code serverless}
 * @param serverlessPriority from 1 to 5
 * @param running the statements and scopes that hold a slot, or have borrowed one
 * @param waiting statements in line
 * @param refusals statements that were refused, timed out or cancelled in line, so far
 * @param loans slots that holders have lent, so far
 * @param mode {@code enforce} or {@code observe}
 * @param limit the concurrency in force; with {@code auto}, the one that it has found
 * @param peakConcurrency the most that have been running at once
 * @param wouldHaveWaited statements that only ran at once because the queue observes
 * @param wouldHaveBeenRefused those that would have found its line full instead
 * @param overruns breaches of {@code execution_timeout_ms}, {@code max_hold_ms} or {@code max_rows}
 * @param refusalsByReason by {@code queue_full}, {@code pool_tied_up}, {@code queue_timeout},
 *     {@code query_timeout}, {@code cancelled}, {@code cleared} and {@code interrupted}, where
 *     there were any
 * @param loansByKind by {@code self}, {@code pool}, {@code lock}, {@code idle} and {@code
 *     last_resort}, where there were any
 * @param waits statements that have stood in line, admitted or not
 * @param totalWaitMs their time there
 * @param executions statements that have reached the database and ended, with or without a limit
 * @param totalExecutionMs their time there
 * @param executing statements that are in the database now, with or without a limit
 * @param properties its properties as the rules file writes them, defaults included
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
    long loans,
    String mode,
    int limit,
    int peakConcurrency,
    long wouldHaveWaited,
    long wouldHaveBeenRefused,
    long overruns,
    Map<String, Long> refusalsByReason,
    Map<String, Long> loansByKind,
    long waits,
    double totalWaitMs,
    long executions,
    double totalExecutionMs,
    int executing,
    Map<String, String> properties) {}
