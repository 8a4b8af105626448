package dev.jdbcgovernor.internal.replay;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.jdbcgovernor.internal.util.Reflection;
import dev.jdbcgovernor.internal.util.SqlFunction;
import dev.jdbcgovernor.internal.util.SqlSupplier;
import java.lang.reflect.Method;
import java.sql.Array;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * Remembers how each SQL array was created, so that a statement that binds one can be repeated on
 * another connection. Hibernate binds lists this way.
 */
public final class CreatedArrays {
  private static final Method CREATE_ARRAY_OF =
      Reflection.method(Connection.class, "createArrayOf", String.class, Object[].class);

  /**
   * An entry goes when its array does. A statement with an array that is missing here is not
   * repeated.
   */
  private static final Cache<Array, RecordedCall> CALLS =
      Caffeine.newBuilder().executor(Runnable::run).weakKeys().maximumSize(10_000).build();

  private CreatedArrays() {}

  /**
   * Creates an array without pinning the connection, if its elements can be copied.
   *
   * @param govern makes what the application gets from the driver's array
   */
  public static @Nullable Array create(
      ConnectionHandle handle,
      String typeName,
      Object[] elements,
      SqlFunction<SqlSupplier<Array>, Array> govern)
      throws SQLException {
    Array first = handle.make(real -> real.createArrayOf(typeName, elements));
    if (first == null) {
      return null;
    }
    RecordedCall call = RecordedCall.of(CREATE_ARRAY_OF, new Object[] {typeName, elements});
    if (call == null) {
      handle.pinned();
      return govern.apply(() -> first);
    }
    Array array =
        govern.apply(
            handle.follow(first, real -> (Array) requireNonNull(call.repeatOn(real, real))));
    CALLS.put(array, call);
    return array;
  }

  static @Nullable RecordedCall callThatMade(Array array) {
    return CALLS.getIfPresent(array);
  }
}
