/**
 * The pool gate, on real pools. Its decisions are tested with a manual clock in {@code governance}.
 */
package dev.jdbcgovernor.gate;
