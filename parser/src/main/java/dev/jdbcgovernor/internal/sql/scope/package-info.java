/** The scope tree ({@code Query}), and tracing its columns to base tables ({@code Resolution}). */
@NullMarked
package dev.jdbcgovernor.internal.sql.scope;

import org.jspecify.annotations.NullMarked;
