/** SQL text to immutable facts. Knows nothing of JDBC or rules. */
@NullMarked
package dev.jdbcgovernor.internal.parser;

import org.jspecify.annotations.NullMarked;
