package dev.jdbcgovernor.benchmarks;

import java.util.ArrayList;
import java.util.List;

/** Measurements, all kept, so that percentiles are exact. For one thread at a time. */
public final class Samples {
  private final List<Double> values = new ArrayList<>();

  public void add(double value) {
    values.add(value);
  }

  public int count() {
    return values.size();
  }

  public double min() {
    return percentile(0);
  }

  /** With an even count, the mean of the middle two. */
  public double median() {
    values.sort(null);
    return (values.get((count() - 1) / 2) + values.get(count() / 2)) / 2;
  }

  public double max() {
    return percentile(100);
  }

  /** By nearest rank. */
  public double percentile(int percent) {
    values.sort(null);
    return values.get(Math.max(0, (int) Math.ceil(count() * (double) percent / 100) - 1));
  }
}
