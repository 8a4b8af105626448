/**
 * The two ways in. {@link dev.jdbcgovernor.internal.connect.PrefixConnector} opens a connection by
 * the URL prefix, and {@link dev.jdbcgovernor.internal.connect.WrappedPool} borrows one from the
 * application's pool. Each takes a {@code RuntimeLease}, which starts the threads of a rules source
 * for its first user, and stops them after its last.
 */
@NullMarked
package dev.jdbcgovernor.internal.connect;

import org.jspecify.annotations.NullMarked;
