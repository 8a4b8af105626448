package dev.jdbcgovernor.internal.rules;

import org.jspecify.annotations.Nullable;

/**
 * Where a statement goes.
 *
 * @param classifier null if none matched
 * @param rank the classifier's position among those that are tried; of two matches, the lower wins
 */
public record Match(String queue, @Nullable String classifier, int rank) {}
