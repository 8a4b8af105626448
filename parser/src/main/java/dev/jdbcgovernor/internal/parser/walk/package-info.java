/** The only package that knows JSqlParser: tokens to a scope tree. Start at {@code QueryParser}. */
@NullMarked
package dev.jdbcgovernor.internal.parser.walk;

import org.jspecify.annotations.NullMarked;
