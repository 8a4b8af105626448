/**
 * The governor at work, through its public API alone. Start at {@link dev.jdbcgovernor.demo.Demo}.
 */
@NullMarked
package dev.jdbcgovernor.demo;

import org.jspecify.annotations.NullMarked;
