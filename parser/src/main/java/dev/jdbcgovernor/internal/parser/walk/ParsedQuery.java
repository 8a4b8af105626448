package dev.jdbcgovernor.internal.parser.walk;

import dev.jdbcgovernor.internal.parser.TableName;
import dev.jdbcgovernor.internal.parser.scope.Query;
import java.util.Set;

/** All that is kept of one parse. */
public record ParsedQuery(
    Query root, Set<TableName> reads, Set<TableName> writes, boolean hasJoinOrSubquery) {}
