/**
 * Runs the statements of serverless queues on the second endpoint, where that cannot change what
 * they mean. {@link dev.jdbcgovernor.internal.offload.Offload} decides; a {@link
 * dev.jdbcgovernor.internal.offload.OffloadableStatement} replays.
 */
@NullMarked
package dev.jdbcgovernor.internal.offload;

import org.jspecify.annotations.NullMarked;
