package dev.jdbcgovernor.internal.sql;

/**
 * A name as a statement wrote it. Folding its case is left to whoever knows the server.
 *
 * @param text the name without its quotes and escapes
 */
public record Identifier(String text, boolean quoted) {}
