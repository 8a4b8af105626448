/**
 * What happened to the pools and queues. Start at {@link
 * dev.jdbcgovernor.internal.monitor.Monitor}, which looks at them once a second, and never on a
 * statement's path.
 */
@NullMarked
package dev.jdbcgovernor.internal.monitor;

import org.jspecify.annotations.NullMarked;
