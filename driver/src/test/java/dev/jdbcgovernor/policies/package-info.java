/** The queue policies of docs/recipes.md, on real servers. */
package dev.jdbcgovernor.policies;
