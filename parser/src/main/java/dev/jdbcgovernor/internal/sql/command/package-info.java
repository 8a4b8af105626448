/** What the tokens of a statement tell without a grammar. Start at {@code Commands}. */
@NullMarked
package dev.jdbcgovernor.internal.sql.command;

import org.jspecify.annotations.NullMarked;
