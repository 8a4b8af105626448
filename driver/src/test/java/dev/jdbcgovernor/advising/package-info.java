/** Advice as an operator gets it, and what happens when it is followed. */
package dev.jdbcgovernor.advising;
