/** The only package that knows JSqlParser: tokens to a scope tree. Start at {@code QueryParser}. */
@NullMarked
package dev.jdbcgovernor.internal.sql.walk;

import org.jspecify.annotations.NullMarked;
