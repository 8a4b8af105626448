/**
 * Runs the statements of serverless queues on the second endpoint, where that cannot change what
 * they mean. Start at {@link dev.jdbcgovernor.internal.offload.Offload}, which decides. The
 * execution of a statement reaches this package only through an {@code OffloadRoute}.
 */
@NullMarked
package dev.jdbcgovernor.internal.offload;

import org.jspecify.annotations.NullMarked;
