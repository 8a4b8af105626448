package dev.jdbcgovernor;

import org.jspecify.annotations.Nullable;

/**
 * One borrow from a wrapped pool, which holds a connection or waits for one.
 *
 * @param id differs from every query id
 * @param pool the pool's own name
 * @param caller its route or job, or else the application's first methods on its stack
 * @param threadName the thread that borrowed
 * @param state {@code waiting}, {@code active}, {@code idle} or {@code idle in transaction}
 * @param heldMs for how long it has had its connection
 * @param waitedMs how long it waited at the gate, or has waited so far
 * @param user the database user; null while it waits
 * @param digest that of its latest statement; null before the first
 * @param query that statement's SQL, normalised
 */
public record ConnectionSnapshot(
    long id,
    String pool,
    String caller,
    String threadName,
    String state,
    long heldMs,
    long waitedMs,
    @Nullable String user,
    @Nullable String digest,
    @Nullable String query) {}
