package dev.jdbcgovernor.internal.sql.walk;

import dev.jdbcgovernor.internal.sql.TableName;
import dev.jdbcgovernor.internal.sql.scope.Query;
import java.util.Set;

/** All that is kept of one parse. */
public record ParsedQuery(
    Query root, Set<TableName> reads, Set<TableName> writes, boolean hasJoinOrSubquery) {}
