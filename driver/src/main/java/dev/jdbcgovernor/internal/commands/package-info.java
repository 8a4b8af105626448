/**
 * The statements that the governor answers itself. Start at {@link
 * dev.jdbcgovernor.internal.commands.OwnStatements}.
 */
@NullMarked
package dev.jdbcgovernor.internal.commands;

import org.jspecify.annotations.NullMarked;
