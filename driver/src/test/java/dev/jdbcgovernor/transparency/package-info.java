/**
 * Shows from the outside that what no rule holds back behaves as on the bare driver.
 *
 * <p>Start at {@link Scenario}: the differential tests state no expected values, since the bare
 * driver supplies them. {@link ForwardingTest} covers each JDBC method against a stub.
 */
package dev.jdbcgovernor.transparency;
