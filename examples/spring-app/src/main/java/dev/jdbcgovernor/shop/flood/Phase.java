package dev.jdbcgovernor.shop.flood;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** What has been measured in one part of a flood. */
final class Phase {
  enum Kind {
    QUIET,
    UNPROTECTED,
    NO_RULE,
    WITH_RULE
  }

  /** One order: when it was sent, counted from the start of the flood, and how long it took. */
  record Timing(double second, double millis, boolean placed) {}

  record Result(
      Kind kind, List<Timing> orders, int reportsDone, int reportsRefused, int reportsFailed) {}

  final Kind kind;
  final List<Timing> orders = new CopyOnWriteArrayList<>();
  final AtomicInteger reportsDone = new AtomicInteger();
  final AtomicInteger reportsRefused = new AtomicInteger();
  final AtomicInteger reportsFailed = new AtomicInteger();

  Phase(Kind kind) {
    this.kind = kind;
  }

  Result result() {
    return new Result(
        kind, List.copyOf(orders), reportsDone.get(), reportsRefused.get(), reportsFailed.get());
  }
}
