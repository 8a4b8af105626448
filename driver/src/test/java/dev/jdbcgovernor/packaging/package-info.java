/**
 * Tests of {@code jdbc-governor-all.jar} as users get it, run by {@code mvn verify}.
 *
 * <p>Each test starts its nested {@code Application} in a JVM that has the jar and little else, so
 * those classes may use neither JUnit nor the test fixtures.
 */
package dev.jdbcgovernor.packaging;
