/**
 * The command line. Start at {@link dev.jdbcgovernor.cli.Main}. Each command has a class, such as
 * {@code CheckCommand}, and all commands print through {@code Output}.
 */
@NullMarked
package dev.jdbcgovernor.cli;

import org.jspecify.annotations.NullMarked;
