/**
 * The policy that says which ANALYZE is due. It is told what happens, and reaches no database.
 * Start at {@link dev.jdbcgovernor.internal.statistics.TableState}. All times are nanoseconds of a
 * clock that is passed in.
 */
@NullMarked
package dev.jdbcgovernor.internal.statistics;

import org.jspecify.annotations.NullMarked;
