/** The second endpoint: a replica or elastic compute, behind a HikariCP pool of ours. */
@NullMarked
package dev.jdbcgovernor.internal.serverless;

import org.jspecify.annotations.NullMarked;
