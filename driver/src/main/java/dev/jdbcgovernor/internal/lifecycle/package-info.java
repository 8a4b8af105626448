/**
 * Starts a rules source's threads for its first user, and stops them after its last. Start at
 * {@link dev.jdbcgovernor.internal.lifecycle.RuntimeLease}.
 */
@NullMarked
package dev.jdbcgovernor.internal.lifecycle;

import org.jspecify.annotations.NullMarked;
