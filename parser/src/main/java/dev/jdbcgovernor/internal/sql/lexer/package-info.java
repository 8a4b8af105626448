/** Text to a shape, and a shape to the tokens of its statements. Start at {@code Shape}. */
@NullMarked
package dev.jdbcgovernor.internal.sql.lexer;

import org.jspecify.annotations.NullMarked;
