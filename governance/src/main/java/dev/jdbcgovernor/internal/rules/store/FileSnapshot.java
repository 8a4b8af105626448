package dev.jdbcgovernor.internal.rules.store;

import dev.jdbcgovernor.internal.rules.InvalidRulesException;
import dev.jdbcgovernor.internal.rules.RulesFile;
import dev.jdbcgovernor.rules.Rules;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What one read of the rules file found: its bytes, or why there are none. Files are compared this
 * way because size, modification time and inode can all survive a change.
 */
final class FileSnapshot {
  private final String path;
  private final byte[] content;
  private final @Nullable InvalidRulesException failure;

  private FileSnapshot(String path, byte[] content, @Nullable InvalidRulesException failure) {
    this.path = path;
    this.content = content;
    this.failure = failure;
  }

  static FileSnapshot of(String path) {
    try {
      return new FileSnapshot(path, RulesFile.content(path), null);
    } catch (InvalidRulesException e) {
      return new FileSnapshot(path, new byte[0], e);
    }
  }

  /** Returns what a read would find if the file had this content. */
  FileSnapshot with(byte[] written) {
    return new FileSnapshot(path, written, null);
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

  boolean isSameAs(FileSnapshot other) {
    return Arrays.equals(content, other.content) && Objects.equals(problem(), other.problem());
  }

  private @Nullable String problem() {
    return failure == null ? null : failure.getMessage();
  }
}
