/**
 * The governor as an operator meets it: commands, views, the rules file, the Java API and JMX. Most
 * tests put an {@code Operator} beside the application on a {@code Stage}.
 */
package dev.jdbcgovernor.operating;
