package dev.jdbcgovernor.benchmarks.overhead;

import dev.jdbcgovernor.benchmarks.Samples;

/** Neighbouring measurements of a baseline and a contender, over all rounds. */
final class Pairs {
  /** The cost of one operation. */
  record Cost(double nanos, double bytes) {}

  final Samples baselineNanos = new Samples();
  final Samples addedNanos = new Samples();
  final Samples addedBytes = new Samples();

  /** The contender's time over the baseline's. */
  final Samples ratio = new Samples();

  void add(Cost baseline, Cost contender) {
    baselineNanos.add(baseline.nanos());
    addedNanos.add(contender.nanos() - baseline.nanos());
    addedBytes.add(contender.bytes() - baseline.bytes());
    ratio.add(contender.nanos() / baseline.nanos());
  }

  /** Half the width of the median's 95% confidence interval, by ranks. */
  static double margin(Samples samples) {
    int percent = (int) Math.min(50, Math.ceil(98 / Math.sqrt(samples.count())));
    return (samples.percentile(50 + percent) - samples.percentile(50 - percent)) / 2;
  }
}
