/**
 * A fleet on Redis. Start at {@link dev.jdbcgovernor.internal.redis.RedisFleet}; {@code Keys} has
 * the layout, and the Lua scripts beside these classes make each change in one step.
 */
@NullMarked
package dev.jdbcgovernor.internal.redis;

import org.jspecify.annotations.NullMarked;
