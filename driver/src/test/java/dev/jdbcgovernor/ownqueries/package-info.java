/** The governor's own queries and connections are never in the application's way. */
package dev.jdbcgovernor.ownqueries;
