/**
 * Throwaway databases for tests. Start at {@link dev.jdbcgovernor.testing.Engine}. {@link
 * dev.jdbcgovernor.testing.Matrix} chooses the engines that a test runs on.
 *
 * <p>Servers run from the installed binaries, start on first use and end with the JVM. The JDBC
 * drivers come from the class path of the module under test.
 */
@NullMarked
package dev.jdbcgovernor.testing;

import org.jspecify.annotations.NullMarked;
