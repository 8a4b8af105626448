package dev.jdbcgovernor.benchmarks;

/** A bounded measurement. It may show its progress on standard error. */
public interface LoadRun {
  /** Returns the results and the conditions that they were measured under, as Markdown. */
  String measure() throws Exception;
}
