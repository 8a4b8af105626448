package dev.jdbcgovernor;

/**
 * How one route, job or call site uses a wrapped pool. Times are in milliseconds.
 *
 * @param pool the pool's own name
 * @param caller its name. Frequent quick borrows with no route or job are looked up for a sample,
 *     and the others count as {@code (not sampled)}.
 * @param borrows how many connections it has returned
 * @param holding how many it holds
 * @param waiting how many of its threads wait for one
 * @param totalHeldMs for how long it held those that it has returned
 * @param p50Ms the median time held, within 1%
 * @param p99Ms its 99th percentile
 * @param statementsPerBorrow a high number shows N+1 queries
 * @param heavy whether some of its work holds connections for too long to use the reserve
 */
public record CallerSnapshot(
    String pool,
    String caller,
    long borrows,
    int holding,
    int waiting,
    double totalHeldMs,
    double p50Ms,
    double p99Ms,
    double statementsPerBorrow,
    boolean heavy) {}
