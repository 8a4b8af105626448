/**
 * The command line. Start at {@link dev.jdbcgovernor.cli.Main}; each command is a class, and all of
 * them print through {@code Output}.
 */
@NullMarked
package dev.jdbcgovernor.cli;

import org.jspecify.annotations.NullMarked;
