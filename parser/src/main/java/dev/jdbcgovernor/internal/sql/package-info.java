/**
 * SQL text to immutable facts. Knows nothing of JDBC or rules. Start at {@link
 * dev.jdbcgovernor.internal.sql.FactsCache}.
 *
 * <p>Other modules use this package only. Its sub-packages are the steps, in order:
 *
 * <ol>
 *   <li>{@code lexer} reduces a text to its shape: its tokens without their literals;
 *   <li>{@code command} reads the tag, the effects and the tables of utility statements;
 *   <li>{@code walk} parses queries and DML, with JSqlParser, and keeps a scope tree of them;
 *   <li>{@code scope} resolves that tree against a schema, on demand.
 * </ol>
 */
@NullMarked
package dev.jdbcgovernor.internal.sql;

import org.jspecify.annotations.NullMarked;
