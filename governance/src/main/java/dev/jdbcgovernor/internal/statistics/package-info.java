/** The policy that says which ANALYZE is due. It is told what happens, and reaches no database. */
@NullMarked
package dev.jdbcgovernor.internal.statistics;

import org.jspecify.annotations.NullMarked;
