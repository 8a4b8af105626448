package dev.jdbcgovernor.internal.sql.walk;

import dev.jdbcgovernor.internal.sql.TableName;
import dev.jdbcgovernor.internal.sql.lexer.Tokens;
import dev.jdbcgovernor.internal.sql.scope.Query;
import java.util.List;
import java.util.Set;

/**
 * All that is kept of one parse.
 *
 * @param fromTables the tables that its rows come from
 * @param subqueryTables the tables that subqueries in its expressions read
 * @param unparsed the parts that may name tables, and whose structure was not understood
 */
public record ParsedQuery(
    Query root,
    Set<TableName> fromTables,
    Set<TableName> subqueryTables,
    Set<TableName> writes,
    boolean hasJoinOrSubquery,
    List<Tokens> unparsed) {}
