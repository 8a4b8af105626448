package dev.jdbcgovernor.internal.replay;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URL;
import java.util.Calendar;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Copies values as drivers do when they are bound, so that later changes to them do not show. */
final class Snapshots {
  private static final Set<Class<?>> IMMUTABLE =
      Set.of(
          String.class,
          Boolean.class,
          Character.class,
          Byte.class,
          Short.class,
          Integer.class,
          Long.class,
          Float.class,
          Double.class,
          BigDecimal.class,
          BigInteger.class,
          UUID.class,
          URL.class,
          DeferredArray.class);

  private Snapshots() {}

  /**
   * Takes a call's arguments, which nobody else changes. Returns null if a value cannot be kept: a
   * stream, say, may be closed once it is bound.
   */
  static @Nullable Object @Nullable [] of(@Nullable Object[] values) {
    for (Object value : values) {
      if (!(value == null
          || value instanceof Integer
          || value instanceof Long
          || value instanceof String)) {
        return copyAll(values);
      }
    }
    return values;
  }

  private static @Nullable Object @Nullable [] copyAll(@Nullable Object[] values) {
    @Nullable Object[] copies = values.clone();
    for (int i = 0; i < copies.length; i++) {
      Object value = copies[i];
      if (value != null) {
        copies[i] = copy(value);
        if (copies[i] == null) {
          return null;
        }
      }
    }
    return copies;
  }

  @SuppressWarnings("JavaUtilDate") // JDBC's dates extend it.
  private static @Nullable Object copy(Object value) {
    Class<?> type = value.getClass();
    if (IMMUTABLE.contains(type)
        || value instanceof Enum
        || (type.getPackageName().equals("java.time") && !type.isArray())) {
      return value;
    }
    if (value instanceof java.util.Date date) {
      return date.clone();
    }
    if (value instanceof Calendar calendar) {
      return calendar.clone();
    }
    if (value instanceof Object[] elements) {
      return copyAll(elements);
    }
    if (type.isArray()) {
      int length = java.lang.reflect.Array.getLength(value);
      Object copy = java.lang.reflect.Array.newInstance(type.getComponentType(), length);
      System.arraycopy(value, 0, copy, 0, length);
      return copy;
    }
    return null;
  }
}
