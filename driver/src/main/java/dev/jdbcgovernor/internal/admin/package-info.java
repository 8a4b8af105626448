/**
 * Shows and changes a running governor. For the Java API and JMX, start at {@link
 * dev.jdbcgovernor.internal.admin.Operations}. For SQL, start at {@link
 * dev.jdbcgovernor.internal.admin.OwnStatements}, which recognizes our commands and views and
 * answers them.
 *
 * <p>{@code CommandParser} reads a command, and {@code CommandGroup} applies commands together.
 * {@code ViewQuery} evaluates a query over the views. {@code Questions} lists what fleet members
 * ask each other, and {@code FleetAdminClient} asks from outside the fleet.
 */
@NullMarked
package dev.jdbcgovernor.internal.admin;

import org.jspecify.annotations.NullMarked;
