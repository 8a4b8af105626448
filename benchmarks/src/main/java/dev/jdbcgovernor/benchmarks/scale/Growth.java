package dev.jdbcgovernor.benchmarks.scale;

import static dev.jdbcgovernor.benchmarks.MarkdownTable.decimal;

import dev.jdbcgovernor.benchmarks.MarkdownTable;

/** A table of figures at a tenth of a size and at the whole, each with its verdict. */
final class Growth {
  /** What grows with the size would be ten times as much. */
  private static final double LEVEL = 1.5;

  private final MarkdownTable table;

  Growth(String things, int size) {
    table =
        new MarkdownTable(1, things, decimal(size / 10.0, 0), decimal(size, 0), "Bound", "Holds");
  }

  void level(String figure, double tenth, double full) {
    row(figure, tenth, full, LEVEL + " times", full <= LEVEL * tenth);
  }

  void bounded(String figure, double tenth, double full, int bound) {
    row(figure, tenth, full, decimal(bound, 0), Math.max(tenth, full) <= bound);
  }

  /** For what explains the other figures, and has no bound itself. */
  void note(String figure, double tenth, double full) {
    table.row(figure, format(tenth), format(full), "", "");
  }

  private void row(String figure, double tenth, double full, String bound, boolean holds) {
    table.row(figure, format(tenth), format(full), bound, holds ? "yes" : "**no**");
  }

  private static String format(double value) {
    return decimal(value, value < 100 ? 1 : 0);
  }

  static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalStateException(otherwise);
    }
  }

  /** Of all threads, the collector's and the compiler's too. Other processes do not disturb it. */
  static double cpuMicros() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos() / 1e3;
  }

  @Override
  public String toString() {
    return table.toString();
  }
}
