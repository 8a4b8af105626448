/**
 * Our own access to a database. Start at {@link dev.jdbcgovernor.internal.database.OwnConnections},
 * which runs our queries on separate connections and threads. On the application's connection, a
 * query of ours could fix the transaction's snapshot early or commit its work.
 *
 * <p>{@link dev.jdbcgovernor.internal.database.Catalog} caches the descriptions of tables, and
 * {@code Resolver} uses that cache to find the table that a name means in one session.
 */
@NullMarked
package dev.jdbcgovernor.internal.database;

import org.jspecify.annotations.NullMarked;
