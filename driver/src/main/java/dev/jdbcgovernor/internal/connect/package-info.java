/** The two ways in: a URL prefix, with perhaps a pool above it, and a pool that is wrapped. */
@NullMarked
package dev.jdbcgovernor.internal.connect;

import org.jspecify.annotations.NullMarked;
