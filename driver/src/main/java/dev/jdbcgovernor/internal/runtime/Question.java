package dev.jdbcgovernor.internal.runtime;

/**
 * Something that each member answers with a list of rows. Members of different releases must agree
 * on its name, and on the names of its records' components. Those records must be public.
 *
 * @param isLog whether, of too many rows, the last are sent rather than the first
 */
public record Question<Q, A>(String name, Class<Q> argument, Class<A> row, boolean isLog) {}
