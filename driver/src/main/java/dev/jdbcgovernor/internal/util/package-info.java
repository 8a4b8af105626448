/**
 * Small, independent helpers that know nothing of queues or rules. Most code needs only {@link
 * dev.jdbcgovernor.internal.util.Log} for messages and {@link
 * dev.jdbcgovernor.internal.util.Queries} for SQL of our own.
 */
@NullMarked
package dev.jdbcgovernor.internal.util;

import org.jspecify.annotations.NullMarked;
