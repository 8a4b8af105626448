package dev.jdbcgovernor.internal.advice;

import dev.jdbcgovernor.internal.sql.QualifiedName;
import dev.jdbcgovernor.internal.vendor.ColumnSample;
import dev.jdbcgovernor.internal.vendor.TableProfile;
import dev.jdbcgovernor.internal.vendor.TableProfile.Index;
import dev.jdbcgovernor.internal.vendor.TableProfile.Part;
import dev.jdbcgovernor.internal.vendor.TableScan;
import dev.jdbcgovernor.internal.vendor.TableScan.Condition;
import dev.jdbcgovernor.internal.vendor.TableScan.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Decides which index, if any, would spare a statement most of one read of a table. */
final class IndexPolicy {
  static final int MIN_PAGES = 50;
  static final int MIN_ROWS = 10_000;

  /** Rows are scattered, so an index that finds more of them still reads most of the pages. */
  private static final double MAX_SHARE = 0.01;

  /** An index that finds no more than this needs no further column. */
  private static final int FEW_ROWS = 100;

  private static final int MAX_COLUMNS = 3;

  /** No server scans faster. A statement that does has a better plan than the one that we see. */
  private static final double MIN_MS_PER_PAGE = 0.001;

  /**
   * An index that would help.
   *
   * @param parts the table, or those of its partitions that lack the index
   * @param rowsFound by one execution, through the index
   */
  record Choice(List<String> columns, List<QualifiedName> parts, double rowsFound) {}

  private final TableScan scan;
  private final TableProfile table;
  private final double p50Ms;
  private final double rowsReturned;

  /** The share of the table that one execution reads. The plan does not show pruning. */
  private final double shareRead;

  /**
   * @param rowsReturned by an average execution
   */
  IndexPolicy(TableScan scan, TableProfile table, double p50Ms, double rowsReturned) {
    this.scan = scan;
    this.table = table;
    this.p50Ms = p50Ms;
    this.rowsReturned = rowsReturned;
    boolean pruned =
        scan.conditions().stream().anyMatch(each -> table.partitionKey().contains(each.column()));
    this.shareRead = pruned ? 1.0 / table.parts().size() : 1;
  }

  /** The columns that {@link #choose} needs a sample of. It is empty if no index can help. */
  List<String> candidates() {
    long pages = table.pages();
    if (pages < MIN_PAGES
        || scan.cost() < pages / 2.0
        || p50Ms < Math.max(1, pages * shareRead * MIN_MS_PER_PAGE)) {
      return List.of();
    }
    return usable().stream().map(Condition::column).distinct().toList();
  }

  Optional<Choice> choose(ColumnSample sample) {
    double mostRows = sample.tableRows() * shareRead * MAX_SHARE;
    if (sample.tableRows() < MIN_ROWS || rowsReturned > mostRows) {
      return Optional.empty();
    }
    List<Condition> usable =
        usable().stream().filter(each -> !sample.wideColumns().contains(each.column())).toList();
    List<Choice> choices = new ArrayList<>();
    forFilters(usable, sample).ifPresent(choices::add);
    for (Condition join : usable) {
      if (join.kind() == Kind.JOIN) {
        List<String> column = List.of(join.column());
        choices.add(choice(column, join.lookups() * sample.rowsPerValue(column)));
      }
    }
    return choices.stream()
        .filter(choice -> choice.rowsFound() <= mostRows)
        .min(Comparator.comparingDouble(Choice::rowsFound))
        .filter(this::isMissing);
  }

  /** Equalities come first, with the most selective in front, and then one range. */
  private Optional<Choice> forFilters(List<Condition> usable, ColumnSample sample) {
    List<String> columns = new ArrayList<>();
    double rows = sample.tableRows();
    List<String> equal = new ArrayList<>(columnsOf(usable, Kind.EQUAL));
    equal.sort(Comparator.comparingDouble(column -> sample.rowsPerValue(List.of(column))));
    for (String column : equal) {
      if (rows > FEW_ROWS && columns.size() < MAX_COLUMNS) {
        columns.add(column);
        double fewer = sample.rowsPerValue(columns);
        if (fewer < rows * 0.75) {
          rows = fewer;
        } else {
          columns.remove(column);
        }
      }
    }
    List<String> ranges = columnsOf(usable, Kind.RANGE);
    if (rows > FEW_ROWS && ranges.size() == 1 && !columns.contains(ranges.get(0))) {
      // Only the size of the result tells how narrow a range is.
      boolean explainsResult =
          scan.returnsItsRows()
              && scan.conditions().stream()
                  .allMatch(
                      each ->
                          usable.contains(each)
                              && (columns.contains(each.column())
                                  || ranges.contains(each.column())));
      columns.add(ranges.get(0));
      rows = explainsResult ? Math.min(rows, rowsReturned) : rows;
    }
    return columns.isEmpty() ? Optional.empty() : Optional.of(choice(columns, rows));
  }

  private Choice choice(List<String> columns, double rowsFound) {
    List<QualifiedName> parts =
        table.parts().stream()
            .filter(part -> part.indexes().stream().noneMatch(i -> mayServe(i, columns.get(0))))
            .map(Part::name)
            .toList();
    return new Choice(List.copyOf(columns), parts, rowsFound);
  }

  private boolean isMissing(Choice choice) {
    return table.parts().stream()
            .filter(part -> choice.parts().contains(part.name()))
            .mapToLong(Part::pages)
            .sum()
        >= MIN_PAGES;
  }

  /**
   * The real statement may have the literal that a partial or expression index needs. Our plan had
   * a parameter in its place, and so could not use that index.
   */
  private boolean mayServe(Index index, String firstColumn) {
    return index.valid()
        && ((index.firstColumn().equals(firstColumn) && index.predicateColumns().isEmpty())
            || hasParameterOn(index.predicateColumns(), each -> true)
            || hasParameterOn(index.expressionColumns(), each -> each.kind() == Kind.OTHER));
  }

  private boolean hasParameterOn(Set<String> columns, Predicate<Condition> wanted) {
    return scan.conditions().stream()
        .anyMatch(
            each -> each.hasParameter() && columns.contains(each.column()) && wanted.test(each));
  }

  private List<Condition> usable() {
    return scan.conditions().stream()
        .filter(each -> each.kind() != Kind.OTHER)
        .filter(
            each ->
                (each.castToText() ? table.textual() : table.sortable()).contains(each.column()))
        .toList();
  }

  private static List<String> columnsOf(List<Condition> conditions, Kind kind) {
    return conditions.stream()
        .filter(each -> each.kind() == kind)
        .map(Condition::column)
        .distinct()
        .toList();
  }
}
