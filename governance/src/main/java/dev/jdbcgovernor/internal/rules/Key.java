package dev.jdbcgovernor.internal.rules;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One property of the rules.
 *
 * @param defaultValue null if the property may stay unset
 * @param parser checks a value and converts it
 */
public record Key<T>(String name, @Nullable T defaultValue, Function<WrittenValue, T> parser) {}
