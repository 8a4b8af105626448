/**
 * A bank that keeps working while its rules change, its statements are cancelled, its sessions are
 * killed and its server restarts. Start at {@link dev.jdbcgovernor.benchmarks.soak.Soak}.
 */
@NullMarked
package dev.jdbcgovernor.benchmarks.soak;

import org.jspecify.annotations.NullMarked;
