package dev.jdbcgovernor.internal.admission;

import org.jspecify.annotations.Nullable;

/**
 * One caller of a pool at one moment. Times are in nanoseconds.
 *
 * @param name null for the borrows whose caller was not looked up
 * @param borrows those that have ended, which the times and {@code statements} are about
 * @param peakHeld the most connections that it has held at once
 * @param peakDemand the most that it has held and waited for at once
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
    boolean heavy,
    long quickBorrows,
    int peakHeld,
    int peakDemand) {}
