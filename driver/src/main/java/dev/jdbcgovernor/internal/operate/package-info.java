/**
 * Seeing and changing a running governor. SQL, the Java API and JMX all end in {@link
 * dev.jdbcgovernor.internal.operate.Operations}.
 */
@NullMarked
package dev.jdbcgovernor.internal.operate;

import org.jspecify.annotations.NullMarked;
