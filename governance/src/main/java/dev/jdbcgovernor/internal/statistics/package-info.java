/**
 * Decides which ANALYZE is due. The driver reports what happens, and this package never uses a
 * database. Start at {@link dev.jdbcgovernor.internal.statistics.TableState}, whose lock guards the
 * helper objects that it owns. {@code Assessment} makes the decision, and {@code TableSyncState}
 * tracks what a fleet has been told.
 *
 * <p>Times are nanoseconds of a clock that is passed in, unless a class says otherwise.
 */
@NullMarked
package dev.jdbcgovernor.internal.statistics;

import org.jspecify.annotations.NullMarked;
