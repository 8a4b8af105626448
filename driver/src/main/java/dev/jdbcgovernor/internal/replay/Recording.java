package dev.jdbcgovernor.internal.replay;

import dev.jdbcgovernor.internal.util.Reflection;
import dev.jdbcgovernor.internal.util.SqlFunction;
import java.lang.reflect.Method;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Calls to make later, in order. A call replaces an earlier one with the same key, so that setting
 * a value again and again takes no more room.
 */
final class Recording {
  /** Up to this many, a search for a key is quicker than an index. */
  private static final int FEW = 16;

  /** Most recordings have a few calls, so they are linked and need no collection. */
  private static final class Call {
    @Nullable Object key;
    Method method;
    @Nullable Object[] arguments;
    @Nullable Consumer<@Nullable Object> onResult;
    @Nullable Call previous;
    @Nullable Call next;

    Call(
        @Nullable Object key,
        Method method,
        @Nullable Object[] arguments,
        @Nullable Consumer<@Nullable Object> onResult) {
      this.key = key;
      this.method = method;
      this.arguments = arguments;
      this.onResult = onResult;
    }
  }

  private @Nullable Call first;
  private @Nullable Call last;
  private int size;

  /** The calls since the last seal, once there are many. */
  private @Nullable Map<Object, Call> replaceable;

  void put(Object key, Method method, @Nullable Object[] arguments) {
    Call replaced = find(key);
    if (replaced != null) {
      join(replaced.previous, replaced.next);
      size--;
    }
    Call call = append(new Call(key, method, arguments, null));
    if (replaceable != null) {
      replaceable.put(key, call);
    }
  }

  /** Records a call that acts on everything before it, which can then no longer be replaced. */
  void seal(
      Method method, @Nullable Object[] arguments, @Nullable Consumer<@Nullable Object> onResult) {
    replaceable = null;
    append(new Call(null, method, arguments, onResult));
  }

  /** Drops the sealing calls, and what they alone kept from being replaced. */
  void unseal() {
    Call call = first;
    join(null, null);
    size = 0;
    replaceable = null;
    for (; call != null; call = call.next) {
      if (call.key != null) {
        put(call.key, call.method, call.arguments);
      }
    }
  }

  int size() {
    return size;
  }

  /** Replays the calls, with each stand-in among their arguments exchanged for a real value. */
  void replayOn(Object target, SqlFunction<StandIn, Object> real) throws SQLException {
    for (Call call = first; call != null; call = call.next) {
      Object result = Reflection.invoke(target, call.method, withRealValues(call.arguments, real));
      if (call.onResult != null) {
        call.onResult.accept(result);
      }
    }
  }

  static @Nullable Object[] withRealValues(
      @Nullable Object[] arguments, SqlFunction<StandIn, Object> real) throws SQLException {
    @Nullable Object[] values = arguments;
    for (int i = 0; i < values.length; i++) {
      // Testing a class against an interface that it lacks is slow, and most values are these.
      if (!(values[i] instanceof Number || values[i] instanceof String)
          && values[i] instanceof StandIn standIn) {
        values = values == arguments ? arguments.clone() : values;
        values[i] = real.apply(standIn);
      }
    }
    return values;
  }

  private @Nullable Call find(Object key) {
    if (replaceable != null) {
      return replaceable.get(key);
    }
    int searched = 0;
    for (Call call = last; call != null && call.key != null; call = call.previous) {
      if (call.key.equals(key)) {
        return call;
      }
      if (++searched == FEW) {
        return index().get(key);
      }
    }
    return null;
  }

  private Map<Object, Call> index() {
    Map<Object, Call> byKey = new HashMap<>();
    for (Call call = last; call != null && call.key != null; call = call.previous) {
      byKey.put(call.key, call);
    }
    replaceable = byKey;
    return byKey;
  }

  private Call append(Call call) {
    join(last, call);
    join(call, null);
    size++;
    return call;
  }

  private void join(@Nullable Call before, @Nullable Call after) {
    if (before == null) {
      first = after;
    } else {
      before.next = after;
    }
    if (after == null) {
      last = before;
    } else {
      after.previous = before;
    }
  }
}
