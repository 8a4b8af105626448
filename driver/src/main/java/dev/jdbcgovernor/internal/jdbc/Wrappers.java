package dev.jdbcgovernor.internal.jdbc;

import java.sql.Wrapper;
import org.jspecify.annotations.Nullable;

/** The part of {@link Wrapper} that every governed object shares. */
final class Wrappers {
  private Wrappers() {}

  /** A null type is left for the driver to reject. */
  static boolean isInstance(@Nullable Class<?> type, Object governed) {
    return type != null && type.isInstance(governed);
  }
}
