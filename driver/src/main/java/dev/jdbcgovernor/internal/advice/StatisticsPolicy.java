package dev.jdbcgovernor.internal.advice;

import dev.jdbcgovernor.internal.vendor.ColumnSample;
import dev.jdbcgovernor.internal.vendor.TableProfile;
import dev.jdbcgovernor.internal.vendor.TableScan;
import dev.jdbcgovernor.internal.vendor.TableScan.Condition;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Decides whether columns that are filtered together depend on each other. The planner takes them
 * for independent, and then expects too few rows.
 */
final class StatisticsPolicy {
  private static final int MAX_COLUMNS = 6;
  private static final int MIN_ERROR_FACTOR = 5;

  /** The plan for a handful of rows is also good for this many. */
  private static final int MIN_ROWS_FOUND = 20;

  /** The server keeps the 100 most common combinations. */
  private static final double COMMON_SHARE = 0.01;

  /** Otherwise statistics help only if one column's value decides the other's. */
  private static final double DECIDES = 0.99;

  /**
   * Columns that need statistics, and the rows for an average filter on all of them.
   *
   * @param functional whether one column's value decides those of the others
   */
  record Choice(List<String> columns, boolean functional, double rowsExpected, double rowsFound) {}

  private StatisticsPolicy() {}

  /**
   * The columns that {@link #choose} needs a sample of, or none. The planner does not use the
   * statistics of a partitioned table for its filters.
   */
  static List<String> candidates(TableScan scan, TableProfile table) {
    List<String> columns =
        scan.conditions().stream()
            .filter(each -> each.kind() == TableScan.Kind.EQUAL)
            .filter(
                each ->
                    (each.castToText() ? table.textual() : table.sortable())
                        .contains(each.column()))
            .map(Condition::column)
            .distinct()
            .limit(MAX_COLUMNS)
            .toList();
    return columns.size() < 2 || table.isPartitioned() || table.pages() < IndexPolicy.MIN_PAGES
        ? List.of()
        : columns;
  }

  static Optional<Choice> choose(List<String> candidates, TableProfile table, ColumnSample sample) {
    double[] alone =
        candidates.stream().mapToDouble(column -> sample.rowsPerValue(List.of(column))).toArray();
    double all = sample.tableRows();
    Set<String> dependent = new TreeSet<>();
    boolean missing = false;
    for (int one = 0; one < alone.length; one++) {
      for (int other = 0; other < one; other++) {
        List<String> pair = List.of(candidates.get(one), candidates.get(other));
        double found = sample.rowsPerValue(pair);
        if (found >= MIN_ROWS_FOUND
            && found >= MIN_ERROR_FACTOR * alone[one] * alone[other] / all
            && found
                >= Math.min(COMMON_SHARE * all, DECIDES * Math.min(alone[one], alone[other]))) {
          dependent.addAll(pair);
          missing |= table.statistics().stream().noneMatch(known -> known.containsAll(pair));
        }
      }
    }
    if (!missing || all < IndexPolicy.MIN_ROWS) {
      return Optional.empty();
    }
    double expected = all;
    double fewestAlone = all;
    for (String column : dependent) {
      double rows = alone[candidates.indexOf(column)];
      expected *= rows / all;
      fewestAlone = Math.min(fewestAlone, rows);
    }
    List<String> columns = List.copyOf(dependent);
    double found = sample.rowsPerValue(columns);
    boolean functional = found >= DECIDES * fewestAlone;
    return functional || found >= COMMON_SHARE * all
        ? Optional.of(new Choice(columns, functional, expected, found))
        : Optional.empty();
  }
}
