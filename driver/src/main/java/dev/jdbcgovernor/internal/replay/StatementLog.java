package dev.jdbcgovernor.internal.replay;

import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A statement's settings, parameters and batch, as calls that can be repeated on another. */
final class StatementLog {
  /**
   * The calls up to the last {@code addBatch} or {@code clearBatch}. Rows that were cleared stay,
   * because some drivers forget the parameters at either call, and others keep them.
   */
  private final List<RecordedCall> batch = new ArrayList<>(0);

  /** The later calls in order. Each replaces an earlier one for the same parameter or setting. */
  private final Map<Object, RecordedCall> latest = new LinkedHashMap<>(4);

  /** The parameters whose last call failed, or had a value that cannot be kept. */
  private Set<Object> missing = Set.of();

  private boolean batchLacksValues;

  void succeeded(Method method, @Nullable Object[] arguments) {
    String name = method.getName();
    if (runsBatch(name)) {
      batchHasRun();
    } else if (method.getReturnType() == void.class && !name.equals("clearWarnings")) {
      add(method, arguments);
    }
  }

  void failed(Method method, @Nullable Object[] arguments) {
    if (isParameter(method)) {
      markMissing(method, arguments);
    } else if (runsBatch(method.getName())) {
      batchHasRun();
    }
  }

  boolean isRepeatable(boolean driverCopies) {
    boolean repeatable = missing.isEmpty() && !batchLacksValues;
    for (RecordedCall call : calls()) {
      repeatable = repeatable && call.isRepeatable(driverCopies);
    }
    return repeatable;
  }

  boolean hasCalled(String methodName) {
    for (RecordedCall call : calls()) {
      if (call.method().getName().equals(methodName)) {
        return true;
      }
    }
    return false;
  }

  void repeatOn(Statement statement, Connection connection) throws SQLException {
    for (RecordedCall call : calls()) {
      call.repeatOn(statement, connection);
    }
  }

  private void add(Method method, @Nullable Object[] arguments) {
    RecordedCall call = RecordedCall.of(method, arguments);
    if (call == null) {
      markMissing(method, arguments);
    } else if (changesBatch(method)) {
      batchLacksValues |= !missing.isEmpty();
      batch.addAll(latest.values());
      batch.add(call);
      latest.clear();
    } else {
      Object key = put(call);
      if (!missing.isEmpty()) {
        missing.removeIf(each -> each.equals(key) || method.getName().equals("clearParameters"));
      }
    }
  }

  private Object put(RecordedCall call) {
    Object key = keyOf(call.method(), call.arguments());
    latest.remove(key);
    latest.put(key, call);
    return key;
  }

  private void markMissing(Method method, @Nullable Object[] arguments) {
    if (missing.isEmpty()) {
      missing = new HashSet<>();
    }
    Object key = keyOf(method, arguments);
    missing.add(key);
    latest.remove(key);
  }

  /** The parameters and settings outlast the batch. */
  private void batchHasRun() {
    List<RecordedCall> kept = calls();
    kept.removeIf(call -> changesBatch(call.method()));
    batch.clear();
    latest.clear();
    kept.forEach(this::put);
    batchLacksValues = false;
  }

  private List<RecordedCall> calls() {
    List<RecordedCall> all = new ArrayList<>(batch);
    all.addAll(latest.values());
    return all;
  }

  private static boolean runsBatch(String name) {
    return name.startsWith("execute") && name.endsWith("Batch");
  }

  private static boolean changesBatch(Method method) {
    return method.getName().equals("addBatch") || method.getName().equals("clearBatch");
  }

  private static boolean isParameter(Method method) {
    return method.getDeclaringClass() != Statement.class
        && method.getParameterCount() > 1
        && method.getReturnType() == void.class;
  }

  /** A parameter's value and its registration as an out parameter are two things. */
  private static Object keyOf(Method method, @Nullable Object[] arguments) {
    if (!isParameter(method)) {
      return method;
    }
    Object parameter = Objects.requireNonNullElse(arguments[0], "");
    return method.getName().startsWith("set") ? parameter : List.of(parameter);
  }
}
