/** From a statement's facts and its session to its queue, computed once and cached. */
@NullMarked
package dev.jdbcgovernor.internal.plan;

import org.jspecify.annotations.NullMarked;
