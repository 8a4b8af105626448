package dev.jdbcgovernor.benchmarks.overhead;

import static dev.jdbcgovernor.benchmarks.MarkdownTable.decimal;

import dev.jdbcgovernor.benchmarks.MarkdownTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The measurements as a table, with a column for each contender. */
final class Report {
  private static final String NOT_MEASURED = "-";

  private Report() {}

  static String of(Map<Case, Map<Contender, Pairs>> results, List<Contender> contenders) {

    List<String> headings = new ArrayList<>(List.of("Added to", "Driver", "Baseline"));
    contenders.forEach(contender -> headings.add(contender.label));
    MarkdownTable all = new MarkdownTable(2, headings.toArray(String[]::new));
    results.forEach(
        (row, sides) -> {
          List<String> cells = new ArrayList<>(List.of(row.label(), row.kind().label));
          cells.add(time(sides.values().iterator().next().baselineNanos.median()));
          contenders.forEach(contender -> cells.add(added(row, sides.get(contender))));
          all.row(cells.toArray());
        });
    return all.toString();
  }

  private static String added(Case row, @Nullable Pairs pairs) {
    if (pairs == null) {
      return NOT_MEASURED;
    }
    if (row.workload() == Workload.FIRST) {
      return time(pairs.addedNanos.median());
    }
    String bytes = ", " + decimal((double) Math.round(pairs.addedBytes.median()), 0) + " B";
    if (row.isPerStatement()) {
      return decimal(pairs.addedNanos.median(), 0)
          + " ± "
          + decimal(Pairs.margin(pairs.addedNanos), 0)
          + " ns"
          + bytes;
    }
    return decimal(100 * (pairs.ratio.median() - 1), 1)
        + " ± "
        + decimal(100 * Pairs.margin(pairs.ratio), 1)
        + "%"
        + bytes;
  }

  private static String time(double nanos) {
    if (Math.abs(nanos) >= 1e7) {
      return decimal(nanos / 1e6, 0) + " ms";
    }
    return Math.abs(nanos) >= 1e4 ? decimal(nanos / 1e3, 0) + " µs" : decimal(nanos, 0) + " ns";
  }
}
