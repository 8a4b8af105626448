package dev.jdbcgovernor.internal.admission;

import org.jspecify.annotations.Nullable;

/**
 * One caller of a pool at one moment. Times are in nanoseconds.
 *
 * @param name null for the borrows whose caller was not looked up
 * @param borrows those that have ended, which the times and {@code statements} are about
 */
public record CallerStatus(
    @Nullable String name,
    long borrows,
    int holding,
    int waiting,
    long totalHeld,
    long p50,
    long p99,
    long statements,
    boolean heavy) {}
