package dev.jdbcgovernor.internal.util;

import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** As {@link Reflection#property}, for a getter that every statement calls. */
public final class Getter {
  private record Found(Class<?> type, @Nullable Method method) {}

  private final String name;

  /** A race only repeats the look-up. */
  private @Nullable Found last;

  public Getter(String name) {
    this.name = name;
  }

  public @Nullable Object of(@Nullable Object target) {
    if (target == null) {
      return null;
    }
    Found found = last;
    if (found == null || found.type() != target.getClass()) {
      found = new Found(target.getClass(), Reflection.getter(target.getClass(), name));
      last = found;
    }
    return Reflection.call(found.method(), target);
  }
}
