/**
 * Seeing and changing a running governor. SQL, the Java API and JMX all end in {@link
 * dev.jdbcgovernor.internal.admin.Operations}.
 */
@NullMarked
package dev.jdbcgovernor.internal.admin;

import org.jspecify.annotations.NullMarked;
