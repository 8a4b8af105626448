/**
 * JDBC Governor: query queues and targeted {@code ANALYZE} for any JDBC application.
 *
 * <p>Either wrap a pool with {@link dev.jdbcgovernor.GovernedDataSource}, or change a URL's prefix
 * to that of {@link dev.jdbcgovernor.GovernorDriver}.
 */
@NullMarked
package dev.jdbcgovernor;

import org.jspecify.annotations.NullMarked;
