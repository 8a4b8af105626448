/**
 * The JDBC objects that the application holds. A {@code Forwarding} class only forwards, so the
 * {@code Governed} class below it shows exactly what the governor changes.
 */
@NullMarked
package dev.jdbcgovernor.internal.jdbc;

import org.jspecify.annotations.NullMarked;
