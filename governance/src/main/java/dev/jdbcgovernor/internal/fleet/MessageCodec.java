package dev.jdbcgovernor.internal.fleet;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns the records that members exchange into text without spaces, and back. The fleet's module
 * implements it, so that an application without a fleet needs no JSON library.
 *
 * <p>Record components are matched by name, so that different releases can share a fleet. An
 * unknown component is skipped, and a missing one becomes empty or zero.
 */
public interface MessageCodec {

  /** Returns null if the value is too large for a receiver to accept. */
  @Nullable String encode(Object value);

  /**
   * Reads one value.
   *
   * @throws IllegalArgumentException if the text is malformed, too large, nested too deeply, or of
   *     another type
   */
  <T> T decode(String text, Class<T> type);

  /** Reads a list of values, and fails as {@link #decode} does. */
  <T> List<T> decodeList(String text, Class<T> elementType);
}
