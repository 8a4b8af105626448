package dev.jdbcgovernor;

import java.util.List;

/**
 * A column whose statistics some statement's plan depends on.
 *
 * @param table qualified and unquoted
 * @param column its name
 * @param uses such as {@code filter} and {@code join}, sorted
 * @param lastUseEpochMs about when a statement last used it
 */
public record PredicateColumnSnapshot(
    String table, String column, List<String> uses, long lastUseEpochMs) {}
