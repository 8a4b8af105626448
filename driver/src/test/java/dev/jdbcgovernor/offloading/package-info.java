/**
 * Offload against a real streaming replica. Start with {@link dev.jdbcgovernor.offloading.App}, an
 * application with a second endpoint, and {@link dev.jdbcgovernor.offloading.Replicated}, its
 * database.
 */
package dev.jdbcgovernor.offloading;
