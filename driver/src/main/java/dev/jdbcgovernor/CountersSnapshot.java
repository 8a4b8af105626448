package dev.jdbcgovernor;

import java.util.Map;

/**
 * What has happened under one rules source, apart from its queues. No count ever goes down.
 *
 * @param cacheHits executions whose classification was in the cache
 * @param cacheMisses executions that were classified first: the shape was new to that kind of
 *     session, or had been evicted
 * @param unparsedStatements executions of SQL that the parser did not understand
 * @param analyzeRuns runs on the databases in use, by {@link AnalyzeRunSnapshot#outcome() outcome};
 *     every outcome is a key
 * @param blockedStatements executions that were refused because their digest was blocked
 */
public record CountersSnapshot(
    long cacheHits,
    long cacheMisses,
    long unparsedStatements,
    Map<String, Long> analyzeRuns,
    long blockedStatements) {}
