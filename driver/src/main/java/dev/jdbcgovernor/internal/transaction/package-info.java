/**
 * Follows a real connection's transactions, settings and locks from what passes through it. Start
 * at {@link dev.jdbcgovernor.internal.transaction.Transaction}.
 */
@NullMarked
package dev.jdbcgovernor.internal.transaction;

import org.jspecify.annotations.NullMarked;
