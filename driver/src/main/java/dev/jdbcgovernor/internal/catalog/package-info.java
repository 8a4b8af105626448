/** Turns the names in a statement into tables, as the server would, from a cache. */
@NullMarked
package dev.jdbcgovernor.internal.catalog;

import org.jspecify.annotations.NullMarked;
