package dev.jdbcgovernor;

import dev.jdbcgovernor.rules.ClassifierTrial;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which queue a statement gets, and why. It holds no literal. Lists of names are sorted.
 *
 * @param line where the statement begins in the text that was given, from 1
 * @param query its SQL, normalised
 * @param warehouse the warehouse that was asked
 * @param queue its queue
 * @param classifier null if none matches
 * @param commandTags such as {@code SELECT}; one for each kind of statement in the text
 * @param digest the same for all statements of its shape
 * @param readTables qualified as far as they are known
 * @param writeTables qualified likewise
 * @param predicateColumns none without a database
 * @param parsed false if its identifiers had to stand in for its tables
 * @param neverQueues whether it is of a kind that never waits, such as {@code COMMIT}
 * @param blockedUntil null unless its digest is blocked now
 * @param classifiers all of the warehouse's, in their order of trial; the first that matches wins
 */
public record StatementExplanation(
    int line,
    String query,
    String warehouse,
    String queue,
    @Nullable String classifier,
    List<String> commandTags,
    String digest,
    List<String> readTables,
    List<String> writeTables,
    List<String> predicateColumns,
    boolean parsed,
    boolean neverQueues,
    @Nullable Instant blockedUntil,
    List<ClassifierTrial> classifiers) {}
