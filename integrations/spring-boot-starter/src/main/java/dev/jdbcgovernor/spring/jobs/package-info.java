/**
 * Sets the tag {@code job} for work that no request started. Each class uses the hook of one
 * library, so no bean of the application is proxied. Start at {@link
 * dev.jdbcgovernor.spring.jobs.GovernorJobsAutoConfiguration}.
 */
@NullMarked
package dev.jdbcgovernor.spring.jobs;

import org.jspecify.annotations.NullMarked;
