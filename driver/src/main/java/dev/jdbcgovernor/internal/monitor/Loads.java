package dev.jdbcgovernor.internal.monitor;

import dev.jdbcgovernor.LoadSnapshot.Load;
import java.util.function.IntBinaryOperator;

/** Arithmetic on {@link Load}. */
final class Loads {
  private Loads() {}

  static boolean isPool(Load load) {
    return load.warehouse().isEmpty();
  }

  static String keyOf(Load load) {
    return load.warehouse() + "\n" + load.name();
  }

  static boolean isIdle(Load load) {
    return load.running() + load.waiting() + load.waits() + load.refusals() + load.executions()
        == 0;
  }

  /** What two pools of the same name do together. */
  static Load together(Load one, Load other) {
    int limit = one.limit() < 0 || other.limit() < 0 ? -1 : one.limit() + other.limit();
    return add(one, other, limit, Integer::sum);
  }

  /** What was done in two intervals. */
  static Load inSequence(Load earlier, Load later) {
    return add(earlier, later, later.limit(), Math::max);
  }

  /** What was done between two readings. Totals fall when a queue or pool is replaced. */
  static Load between(Load before, Load now) {
    return new Load(
        now.warehouse(),
        now.name(),
        now.limit(),
        now.running(),
        now.waiting(),
        Math.max(0, now.waits() - before.waits()),
        Math.max(0, now.waitMs() - before.waitMs()),
        Math.max(0, now.refusals() - before.refusals()),
        Math.max(0, now.executions() - before.executions()),
        Math.max(0, now.executionMs() - before.executionMs()));
  }

  private static Load add(Load one, Load other, int limit, IntBinaryOperator gauges) {
    return new Load(
        one.warehouse(),
        one.name(),
        limit,
        gauges.applyAsInt(one.running(), other.running()),
        gauges.applyAsInt(one.waiting(), other.waiting()),
        one.waits() + other.waits(),
        one.waitMs() + other.waitMs(),
        one.refusals() + other.refusals(),
        one.executions() + other.executions(),
        one.executionMs() + other.executionMs());
  }
}
