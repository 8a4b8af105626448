/**
 * Turns what has been measured into advice, when somebody asks. Start at {@link
 * dev.jdbcgovernor.internal.advice.Advisor}.
 *
 * <p>Each {@code Advisor} gathers measurements and writes the text. Each {@code Policy} has the
 * thresholds, and takes only numbers.
 */
@NullMarked
package dev.jdbcgovernor.internal.advice;

import org.jspecify.annotations.NullMarked;
