/**
 * The background thread that all modules use: {@link dev.jdbcgovernor.internal.concurrent.Worker}.
 * It is in the parser's jar because every other module depends on that jar.
 */
@NullMarked
package dev.jdbcgovernor.internal.concurrent;

import org.jspecify.annotations.NullMarked;
