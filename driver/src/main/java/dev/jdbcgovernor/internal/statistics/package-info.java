/** Records predicate columns and changed rows, and runs the ANALYZE that falls due. */
@NullMarked
package dev.jdbcgovernor.internal.statistics;

import org.jspecify.annotations.NullMarked;
