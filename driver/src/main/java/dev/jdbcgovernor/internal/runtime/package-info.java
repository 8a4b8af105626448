/**
 * What connections share. Queues belong to a {@link
 * dev.jdbcgovernor.internal.runtime.GovernorRuntime}, one for each source of rules. Caches and
 * connections of ours belong to an {@link dev.jdbcgovernor.internal.runtime.DatabaseUser}, one for
 * each database and user. An {@link dev.jdbcgovernor.internal.runtime.DataSourceContext} joins the
 * two.
 */
@NullMarked
package dev.jdbcgovernor.internal.runtime;

import org.jspecify.annotations.NullMarked;
