/**
 * Reads, checks and applies the rules.
 *
 * <ul>
 *   <li>{@link dev.jdbcgovernor.internal.rules.RuleKeys} lists every property with its range and
 *       default. The public builders check all input through it.
 *   <li>{@link dev.jdbcgovernor.internal.rules.RulesFile} feeds a YAML file to those builders, and
 *       adds the file and line to whatever they refuse.
 *   <li>{@link dev.jdbcgovernor.internal.rules.Classifiers} picks a statement's queue.
 * </ul>
 */
@NullMarked
package dev.jdbcgovernor.internal.rules;

import org.jspecify.annotations.NullMarked;
