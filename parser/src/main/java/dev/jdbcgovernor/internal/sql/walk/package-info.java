/**
 * Tokens to a scope tree. Start at {@code StatementWalk}. JSqlParser, which no other package knows,
 * parses the outline of each query ({@code ParserInput}), and {@code ExpressionReader} reads the
 * expressions in it.
 */
@NullMarked
package dev.jdbcgovernor.internal.sql.walk;

import org.jspecify.annotations.NullMarked;
