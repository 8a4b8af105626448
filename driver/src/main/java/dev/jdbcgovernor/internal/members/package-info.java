/**
 * Questions to every member of a fleet, which is how views and commands reach beyond this JVM.
 * Start at {@link dev.jdbcgovernor.internal.members.Members}.
 */
@NullMarked
package dev.jdbcgovernor.internal.members;

import org.jspecify.annotations.NullMarked;
