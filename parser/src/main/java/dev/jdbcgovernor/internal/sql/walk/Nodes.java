package dev.jdbcgovernor.internal.sql.walk;

import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** JSqlParser gives null for most absent lists. */
final class Nodes {
  private Nodes() {}

  static <T> Collection<T> orEmpty(@Nullable Collection<T> nodes) {
    return nodes == null ? List.of() : nodes;
  }
}
