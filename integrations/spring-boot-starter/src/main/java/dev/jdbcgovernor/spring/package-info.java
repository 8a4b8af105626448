/**
 * The Spring Boot starter. {@link dev.jdbcgovernor.spring.GovernorAutoConfiguration} lists its
 * parts: {@code GovernorProperties} reads the configuration, {@code PoolPostProcessor} finds the
 * pools, and {@link dev.jdbcgovernor.spring.GovernedPools} keeps them.
 */
@NullMarked
package dev.jdbcgovernor.spring;

import org.jspecify.annotations.NullMarked;
