/**
 * The rules that say which statement waits in which queue. Start at {@link
 * dev.jdbcgovernor.rules.Rules}.
 *
 * <p>The model is immutable and compares by value. Its builders have the shape of the rules file,
 * and the file is read through them, so both accept and refuse the same things.
 */
@NullMarked
package dev.jdbcgovernor.rules;

import org.jspecify.annotations.NullMarked;
