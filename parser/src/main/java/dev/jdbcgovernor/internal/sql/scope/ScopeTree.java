package dev.jdbcgovernor.internal.sql.scope;

import dev.jdbcgovernor.internal.sql.Dialect.Family;
import java.util.List;

/** The queries of one statement, and the family whose rules their aliases follow. */
public record ScopeTree(Family family, List<Query> roots) {}
