/**
 * The governor in Spring Boot's actuator: meters, the endpoint {@code governor} and its console.
 * Start at {@link dev.jdbcgovernor.spring.actuate.GovernorEndpoint}.
 *
 * <p>It uses only those classes of Boot that have the same name in 3.2 and 4.
 */
@NullMarked
package dev.jdbcgovernor.spring.actuate;

import org.jspecify.annotations.NullMarked;
