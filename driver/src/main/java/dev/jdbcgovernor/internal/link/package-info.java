/**
 * What stands between a governed object and the driver's own, which may not exist yet. Start at
 * {@link dev.jdbcgovernor.internal.link.ConnectionHandle}.
 */
@NullMarked
package dev.jdbcgovernor.internal.link;

import org.jspecify.annotations.NullMarked;
