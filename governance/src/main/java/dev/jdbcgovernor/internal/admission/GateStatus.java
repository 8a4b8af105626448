package dev.jdbcgovernor.internal.admission;

/**
 * One pool gate at one moment.
 *
 * @param waited the total time of the waits, in nanoseconds
 * @param wouldHaveWaited borrows that only {@code observe} mode let into the reserve
 */
public record GateStatus(
    GateLimits limits,
    int inUse,
    int waiting,
    long waits,
    long waited,
    long timeouts,
    long refusals,
    long wouldHaveWaited) {}
