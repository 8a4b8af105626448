package dev.jdbcgovernor.internal.rules.store;

import dev.jdbcgovernor.internal.rules.InvalidRulesException;
import dev.jdbcgovernor.internal.rules.RulesFile;
import dev.jdbcgovernor.rules.Rules;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What one look at the rules file found: its bytes, or why there are none. Files are compared this
 * way because size, modification time and inode can all survive a change.
 */
final class Reading {
  private final String path;
  private final byte[] content;
  private final @Nullable InvalidRulesException failure;

  private Reading(String path, byte[] content, @Nullable InvalidRulesException failure) {
    this.path = path;
    this.content = content;
    this.failure = failure;
  }

  static Reading of(String path) {
    try {
      return new Reading(path, RulesFile.content(path), null);
    } catch (InvalidRulesException e) {
      return new Reading(path, new byte[0], e);
    }
  }

  /** Returns what a look would find if the file had this content. */
  Reading with(byte[] written) {
    return new Reading(path, written, null);
  }

  byte[] content() {
    return content;
  }

  Rules parse() throws InvalidRulesException {
    if (failure != null) {
      throw failure;
    }
    return RulesFile.parse(path, content);
  }

  boolean isSameAs(Reading other) {
    return Arrays.equals(content, other.content) && Objects.equals(problem(), other.problem());
  }

  private @Nullable String problem() {
    return failure == null ? null : failure.getMessage();
  }
}
