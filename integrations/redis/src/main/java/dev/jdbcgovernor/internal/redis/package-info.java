/**
 * Implements a fleet on Redis. Start at {@link dev.jdbcgovernor.internal.redis.RedisFleet}, which
 * is one member. {@code Heartbeat} keeps the member joined, and {@code RedisQueue} sends one
 * queue's claims. A claim is a numbered request for a slot.
 *
 * <p>{@code RedisKeys} describes the keys. The Lua scripts beside these classes make each change
 * atomically. Members of different releases share the keys and the words in messages, so those keep
 * their old spelling: {@code terms} holds the generations, {@code roll} is the version of the
 * member list, and {@code requestLoan} and {@code plea} carry a loan request.
 */
@NullMarked
package dev.jdbcgovernor.internal.redis;

import org.jspecify.annotations.NullMarked;
