package dev.jdbcgovernor.internal.replay;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A statement's settings, parameters and batch, as calls that can be made again on another. */
public final class StatementRecord {
  private Recording recording = new Recording();

  /** The keys of parameters and settings whose last call could not be kept. */
  private Set<Object> missing = Set.of();

  private boolean batchIsMissingSome;

  /**
   * Returns false, having recorded nothing, for a call that cannot be kept or would be rejected.
   */
  public boolean add(Method method, @Nullable Object[] arguments) {
    @Nullable Object[] values = isRecordable(method, arguments) ? Snapshots.of(arguments) : null;
    if (values == null) {
      missing = missing.isEmpty() ? new HashSet<>() : missing;
      missing.add(isParameter(method) && arguments[0] != null ? keyOf(method, arguments) : method);
      return false;
    }
    Object key = keyOf(method, values);
    if (!missing.isEmpty()) {
      missing.remove(key);
    }
    if (method.getName().equals("clearBatch")) {
      clearBatch();
    } else if (method.getName().equals("clearParameters") && !missing.isEmpty()) {
      missing.removeIf(kept -> !(kept instanceof Method));
    }
    if (method.getName().equals("addBatch")) {
      batchIsMissingSome |= !missing.isEmpty();
      recording.seal(method, values, null);
    } else {
      recording.put(key, method, values);
    }
    return true;
  }

  /** Whether a replay would leave a statement as all the calls did, also those not recorded. */
  public boolean isComplete() {
    return missing.isEmpty() && !batchIsMissingSome;
  }

  public void clearBatch() {
    batchIsMissingSome = false;
    recording.unseal();
  }

  /** Arrays that are not made yet are made on the given connection, or with null on their own. */
  public void replayOn(Statement statement, @Nullable Connection other) throws SQLException {
    recording.replayOn(
        statement,
        other == null
            ? value -> value.real()
            : value -> value instanceof DeferredArray array ? array.makeOn(other) : value.real());
  }

  /** What a driver would certainly reject is not put off, so that it fails in the right call. */
  private static boolean isRecordable(Method method, @Nullable Object[] arguments) {
    String name = method.getName();
    if (isParameter(method)) {
      return arguments[0] instanceof Integer index ? index > 0 : arguments[0] != null;
    }
    return switch (name) {
      case "addBatch" -> arguments.length == 0 || arguments[0] != null;
      case "clearBatch", "clearParameters", "closeOnCompletion" -> true;
      case "setFetchDirection" -> Objects.equals(arguments[0], ResultSet.FETCH_FORWARD);
      // The least fetch size is how Connector/J is told to stream.
      case "setFetchSize" ->
          arguments[0] instanceof Integer n && (n >= 0 || n == Integer.MIN_VALUE);
      default -> name.startsWith("set") && !(arguments[0] instanceof Number n && n.longValue() < 0);
    };
  }

  static boolean isParameter(Method method) {
    return method.getDeclaringClass() != Statement.class
        && method.getParameterCount() > 1
        && method.getReturnType() == void.class;
  }

  private static Object keyOf(Method method, @Nullable Object[] arguments) {
    if (!isParameter(method)) {
      return method;
    }
    Object parameter = requireNonNull(arguments[0]);
    return method.getName().startsWith("set") ? parameter : List.of(parameter);
  }
}
