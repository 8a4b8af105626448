package dev.jdbcgovernor.internal.deferred;

import dev.jdbcgovernor.internal.jdbc.StandIn;
import dev.jdbcgovernor.internal.util.Reflection;
import dev.jdbcgovernor.internal.util.SqlFunction;
import java.lang.reflect.Method;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Calls to make later, in order. A call replaces an earlier one with the same key, so that setting
 * a value again and again takes no more room.
 */
final class Recording {

  @SuppressWarnings("ArrayRecordComponent") // Never compared or shared.
  private record Call(
      Method method, @Nullable Object[] arguments, @Nullable Consumer<@Nullable Object> onResult) {}

  private final List<Call> sealed = new ArrayList<>();
  private final Map<Object, Call> replaceable = new LinkedHashMap<>();

  void put(Object key, Method method, @Nullable Object[] arguments) {
    replaceable.remove(key);
    replaceable.put(key, new Call(method, arguments, null));
  }

  /** Records a call that acts on everything before it, which can then no longer be replaced. */
  void seal(
      Method method, @Nullable Object[] arguments, @Nullable Consumer<@Nullable Object> onResult) {
    sealed.addAll(replaceable.values());
    replaceable.clear();
    sealed.add(new Call(method, arguments, onResult));
  }

  /** Drops the sealed calls of a method, and what they alone kept from being replaced. */
  void unseal(String methodName, BiFunction<Method, @Nullable Object[], Object> keyOf) {
    List<Call> calls = Stream.concat(sealed.stream(), replaceable.values().stream()).toList();
    sealed.clear();
    replaceable.clear();
    for (Call call : calls) {
      if (!call.method().getName().equals(methodName)) {
        put(keyOf.apply(call.method(), call.arguments()), call.method(), call.arguments());
      }
    }
  }

  int size() {
    return sealed.size() + replaceable.size();
  }

  /** Replays the calls, with each stand-in among their arguments exchanged for a real value. */
  void replayOn(Object target, SqlFunction<StandIn, Object> real) throws SQLException {
    for (Call call : sealed) {
      replay(call, target, real);
    }
    for (Call call : replaceable.values()) {
      replay(call, target, real);
    }
  }

  private static void replay(Call call, Object target, SqlFunction<StandIn, Object> real)
      throws SQLException {
    Object result =
        Reflection.invoke(target, call.method(), withRealValues(call.arguments(), real));
    if (call.onResult() != null) {
      call.onResult().accept(result);
    }
  }

  static @Nullable Object[] withRealValues(
      @Nullable Object[] arguments, SqlFunction<StandIn, Object> real) throws SQLException {
    @Nullable Object[] values = arguments.clone();
    for (int i = 0; i < values.length; i++) {
      if (values[i] instanceof StandIn standIn) {
        values[i] = real.apply(standIn);
      }
    }
    return values;
  }
}
