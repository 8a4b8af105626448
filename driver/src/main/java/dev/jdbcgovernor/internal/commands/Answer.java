package dev.jdbcgovernor.internal.commands;

import java.sql.ResultSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a statement of ours returns.
 *
 * @param rows null for a command without any
 */
public record Answer(@Nullable ResultSet rows, List<String> warnings) {}
