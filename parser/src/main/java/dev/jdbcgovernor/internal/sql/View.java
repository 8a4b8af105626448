package dev.jdbcgovernor.internal.sql;

/**
 * What stands behind a view.
 *
 * @param definition its SELECT, whose outputs are the view's columns by position
 * @param schema where the definition's names are resolved
 */
public record View(StatementFacts definition, SchemaLookup schema) {}
