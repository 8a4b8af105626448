/** The {@code governor.*} settings, and taking them out of a URL and its properties. */
@NullMarked
package dev.jdbcgovernor.internal.config;

import org.jspecify.annotations.NullMarked;
