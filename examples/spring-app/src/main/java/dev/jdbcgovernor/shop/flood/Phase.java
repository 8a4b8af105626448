package dev.jdbcgovernor.shop.flood;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;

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
  private final LongSupplier queueRefusals;
  private final long refusalsBefore;
  private int reportsRefused;
  private int reportsFailed;

  Phase(Kind kind, LongSupplier queueRefusals) {
    this.kind = kind;
    this.queueRefusals = queueRefusals;
    this.refusalsBefore = queueRefusals.getAsLong();
  }

  /** A timeout at the pool gate gets status 503 too, so only the queue knows what it refused. */
  synchronized void countReportNotDone(int status) {
    if (status == 503 && reportsRefused < queueRefusals.getAsLong() - refusalsBefore) {
      reportsRefused++;
    } else {
      reportsFailed++;
    }
  }

  synchronized Result result() {
    return new Result(kind, List.copyOf(orders), reportsDone.get(), reportsRefused, reportsFailed);
  }
}
