package dev.jdbcgovernor;

import java.util.List;

/**
 * One user's executions of one shape of statement. Times are in milliseconds.
 *
 * @param digest the shape
 * @param user the database user
 * @param query its SQL, normalised
 * @param calls how many there were, refused ones included
 * @param failures how many failed or were refused
 * @param totalTimeMs their time after admission
 * @param totalWaitMs their time in line
 * @param p50Ms the median time after admission, within 1%
 * @param p99Ms its 99th percentile
 * @param big whether some queue counts it as a big query at present
 * @param rows the rows of their results that the application has read
 * @param queues the first ten queues that it has been sent to
 */
public record DigestSnapshot(
    String digest,
    String user,
    String query,
    long calls,
    long failures,
    double totalTimeMs,
    double totalWaitMs,
    double p50Ms,
    double p99Ms,
    boolean big,
    long rows,
    List<String> queues) {}
