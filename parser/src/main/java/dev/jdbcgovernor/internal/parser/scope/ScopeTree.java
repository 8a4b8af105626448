package dev.jdbcgovernor.internal.parser.scope;

import dev.jdbcgovernor.internal.parser.Dialect.Family;
import java.util.List;

/** The queries of one statement, and the family whose rules their aliases follow. */
public record ScopeTree(Family family, List<Query> roots) {}
