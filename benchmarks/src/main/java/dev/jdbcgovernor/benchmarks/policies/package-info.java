/** Load runs for the queue policies. Start at {@code PoliciesRun}. */
@NullMarked
package dev.jdbcgovernor.benchmarks.policies;

import org.jspecify.annotations.NullMarked;
