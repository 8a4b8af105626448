/**
 * Reads, checks and applies the rules.
 *
 * <ul>
 *   <li>{@link dev.jdbcgovernor.internal.rules.RuleKeys} lists every property with its range and
 *       default. The public builders check all input through it.
 *   <li>{@link dev.jdbcgovernor.internal.rules.RulesReader} passes a tree of keys and values to
 *       those builders. {@link dev.jdbcgovernor.internal.rules.RulesFile} reads that tree from a
 *       YAML file, and adds the file and line to every error.
 *   <li>{@link dev.jdbcgovernor.internal.rules.Classifiers} picks a statement's queue.
 * </ul>
 */
@NullMarked
package dev.jdbcgovernor.internal.rules;

import org.jspecify.annotations.NullMarked;
