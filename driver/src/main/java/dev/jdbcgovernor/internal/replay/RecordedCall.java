package dev.jdbcgovernor.internal.replay;

import dev.jdbcgovernor.internal.util.Reflection;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URL;
import java.sql.Array;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Calendar;
import java.util.Objects;
import java.util.Set;
import java.util.TimeZone;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One call that a driver has accepted, with copies of its values.
 *
 * <p>Some drivers copy a mutable value when it is bound, and others read it when they execute.
 * Dates are converted with the default time zone at either moment. So in general the call can be
 * repeated with the same result only while its values and that zone are unchanged.
 *
 * @param originals the application's own values, if any of them can change
 */
@SuppressWarnings("ArrayRecordComponent") // Calls are never compared.
record RecordedCall(
    Method method,
    @Nullable Object[] arguments,
    @Nullable Object @Nullable [] originals,
    @Nullable String zone) {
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
          URL.class);

  /** Returns null if a value cannot be kept. A stream, for example, can be read only once. */
  static @Nullable RecordedCall of(Method method, @Nullable Object[] arguments) {
    boolean immutable = true;
    for (Object value : arguments) {
      immutable &= value == null || IMMUTABLE.contains(value.getClass());
    }
    if (immutable) {
      return new RecordedCall(method, arguments, null, null);
    }
    @Nullable Object[] copies = new Object[arguments.length];
    for (int i = 0; i < copies.length; i++) {
      Object value = arguments[i];
      copies[i] = value instanceof Array array ? CreatedArrays.callThatMade(array) : copy(value);
      if (value != null && copies[i] == null) {
        return null;
      }
    }
    return new RecordedCall(method, copies, arguments, TimeZone.getDefault().getID());
  }

  /**
   * @param driverCopies whether the driver is known to copy values when they are bound
   */
  boolean isRepeatable(boolean driverCopies) {
    if (originals == null) {
      return true;
    }
    for (int i = 0; i < arguments.length; i++) {
      if (arguments[i] instanceof RecordedCall creation
          ? !creation.isRepeatable(driverCopies)
          : !driverCopies && !Objects.deepEquals(arguments[i], originals[i])) {
        return false;
      }
    }
    return TimeZone.getDefault().getID().equals(zone);
  }

  /** An SQL array among the arguments is made anew on that connection. */
  @Nullable Object repeatOn(Object target, Connection connection) throws SQLException {
    @Nullable Object[] values = arguments.clone();
    for (int i = 0; i < values.length; i++) {
      if (values[i] instanceof RecordedCall creation) {
        values[i] = creation.repeatOn(connection, connection);
      }
    }
    return Reflection.invoke(target, method, values);
  }

  @SuppressWarnings("JavaUtilDate") // JDBC's dates extend it.
  private static @Nullable Object copy(@Nullable Object value) {
    if (value == null) {
      return null;
    }
    Class<?> type = value.getClass();
    if (value instanceof Object[] elements) {
      return copyAll(elements);
    } else if (type.isArray()) {
      int length = java.lang.reflect.Array.getLength(value);
      Object copy = java.lang.reflect.Array.newInstance(type.getComponentType(), length);
      System.arraycopy(value, 0, copy, 0, length);
      return copy;
    } else if (value instanceof java.util.Date date) {
      return date.clone();
    } else if (value instanceof Calendar calendar) {
      return calendar.clone();
    }
    boolean immutable =
        IMMUTABLE.contains(type)
            || value instanceof Enum
            || type.getPackageName().equals("java.time");
    return immutable ? value : null;
  }

  private static @Nullable Object copyAll(@Nullable Object[] elements) {
    @Nullable Object[] copies = elements.clone();
    for (int i = 0; i < copies.length; i++) {
      copies[i] = copy(elements[i]);
      if (elements[i] != null && copies[i] == null) {
        return null;
      }
    }
    return copies;
  }
}
