package dev.jdbcgovernor;

/**
 * One wrapped pool, as its gate sees it. No total ever goes down.
 *
 * @param name the pool's own name
 * @param size its maximum
 * @param reserve how many connections are kept for quick callers; 0 if the gate is off
 * @param inUse how many are borrowed
 * @param waiting how many threads wait for one
 * @param waits how many borrows have waited at the gate
 * @param totalWaitMs their time there
 * @param timeouts how many borrows have reached the pool's timeout, at the gate or in the pool
 * @param refusals how many borrows were refused to keep request threads free
 * @param wouldHaveWaited how many borrows only the mode {@code observe} let into the reserve
 */
public record PoolSnapshot(
    String name,
    int size,
    int reserve,
    int inUse,
    int waiting,
    long waits,
    double totalWaitMs,
    long timeouts,
    long refusals,
    long wouldHaveWaited) {}
