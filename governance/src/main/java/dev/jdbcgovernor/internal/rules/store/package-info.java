/**
 * Changes the rules at run time, and keeps them in step with their file. Start at {@link
 * dev.jdbcgovernor.internal.rules.store.RulesStore}.
 *
 * <p>Each edit is made twice. {@code RulesEditor} checks it and applies it to the model; {@code
 * RulesText} applies it to the file's text, through {@code YamlEditor} (what to change, despite
 * aliases) and {@code YamlLayout} (which characters that takes). Only if the new text reads as the
 * new model does {@code LockedFile} put it in the file's place.
 */
@NullMarked
package dev.jdbcgovernor.internal.rules.store;

import org.jspecify.annotations.NullMarked;
