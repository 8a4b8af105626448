package dev.jdbcgovernor;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One execution, under way or ended. It holds no literal and no parameter value.
 *
 * @param queryId what {@code GOVERNOR CANCEL} takes
 * @param status {@code QUEUE} or {@code EXECUTE} while under way, then {@code SUCCESS} or {@code
 *     FAILED}
 * @param user the database user
 * @param database the session's catalog
 * @param applicationName empty if there is none
 * @param warehouse its warehouse
 * @param queue its queue
 * @param classifier null if none matched
 * @param commandTag such as {@code SELECT}; {@code SCOPE} for a slot that code holds, see {@link
 *     Governor#enterQueue}
 * @param digest the same for all statements of its shape
 * @param query its SQL, normalised
 * @param readTables qualified and sorted
 * @param writeTables qualified and sorted
 * @param engineTypes those of its tables
 * @param startEpochMs when it arrived
 * @param queueTimeMs how long it waited for a slot, and for a connection after it gave its own back
 * @param durationMs from its arrival to its end, or to now
 * @param computingResource {@code local} or {@code serverless}
 * @param whyLocal why a statement of a serverless queue ran locally; else null
 * @param message why it was refused, or the codes of the database's error; else null
 * @param tags those of its tags whose keys the rules name
 * @param caller its route or job, or else the application's first methods on its stack
 * @param threadName the thread that runs it
 * @param sessionId the database's number for its connection, such as PostgreSQL's process id; null
 *     while it has no connection, on the second endpoint, and where no number can be trusted
 * @param traceId the OpenTelemetry trace in which it ended; null outside one, and while under way
 */
public record StatementSnapshot(
    long queryId,
    String status,
    String user,
    String database,
    String applicationName,
    String warehouse,
    String queue,
    @Nullable String classifier,
    String commandTag,
    String digest,
    String query,
    List<String> readTables,
    List<String> writeTables,
    List<String> engineTypes,
    long startEpochMs,
    long queueTimeMs,
    long durationMs,
    String computingResource,
    @Nullable String whyLocal,
    @Nullable String message,
    Map<String, String> tags,
    String caller,
    String threadName,
    @Nullable Long sessionId,
    @Nullable String traceId) {}
