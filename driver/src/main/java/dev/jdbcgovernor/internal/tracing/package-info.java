/**
 * Shows waits and refusals in the application's OpenTelemetry traces. Start at {@link
 * dev.jdbcgovernor.internal.tracing.Spans}, which also works where OpenTelemetry is missing.
 */
@NullMarked
package dev.jdbcgovernor.internal.tracing;

import org.jspecify.annotations.NullMarked;
