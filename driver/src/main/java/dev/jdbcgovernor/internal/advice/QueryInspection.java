package dev.jdbcgovernor.internal.advice;

import static dev.jdbcgovernor.internal.advice.Figures.rows;

import dev.jdbcgovernor.DigestSnapshot;
import dev.jdbcgovernor.internal.sql.QualifiedName;
import dev.jdbcgovernor.internal.vendor.ColumnSample;
import dev.jdbcgovernor.internal.vendor.PlanInspector;
import dev.jdbcgovernor.internal.vendor.PlanInspector.Trial;
import dev.jdbcgovernor.internal.vendor.TableProfile;
import dev.jdbcgovernor.internal.vendor.TableScan;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Looks for the indexes and statistics that one statement lacks.
 *
 * @param sql its whole text, without values
 */
record QueryInspection(PlanInspector inspector, DigestSnapshot digest, String sql) {
  private static final int MAX_SAMPLED_COLUMNS = 12;

  /**
   * What one statement wants of one table.
   *
   * @param reason the evidence, apart from the statement's own figures
   */
  record Wish(
      String kind,
      QualifiedName table,
      List<String> columns,
      String reason,
      String action,
      DigestSnapshot digest) {}

  /** Reports each wish at once, because a later table may be locked, or the time may end. */
  void run(Connection own, Consumer<Wish> wishes) throws SQLException {
    for (TableScan scan : inspector.scansOf(own, sql)) {
      if (scan.conditions().stream().allMatch(each -> each.kind() == TableScan.Kind.OTHER)) {
        continue;
      }
      TableProfile table = inspector.describe(own, scan.table());
      double rowsReturned = (double) digest.rows() / digest.calls();
      IndexPolicy indexPolicy = new IndexPolicy(scan, table, digest.p50Ms(), rowsReturned);
      List<String> forIndex = indexPolicy.candidates();
      List<String> forStatistics = StatisticsPolicy.candidates(scan, table);
      List<String> columns =
          Stream.concat(forIndex.stream(), forStatistics.stream()).distinct().toList();
      if (columns.isEmpty() || columns.size() > MAX_SAMPLED_COLUMNS) {
        continue;
      }
      ColumnSample sample = inspector.sample(own, table, columns);
      StatisticsPolicy.choose(forStatistics, table, sample)
          .ifPresent(choice -> wishes.accept(statistics(table, sample, choice)));
      Optional<IndexPolicy.Choice> index =
          forIndex.isEmpty() ? Optional.empty() : indexPolicy.choose(sample);
      if (index.isPresent()) {
        Trial trial = inspector.tryIndex(own, sql, index.get().parts(), index.get().columns());
        if (trial != Trial.NOT_USED) {
          wishes.accept(index(table, sample, index.get(), trial));
        }
      }
    }
  }

  private Wish index(
      TableProfile table, ColumnSample sample, IndexPolicy.Choice choice, Trial trial) {
    StringBuilder reason =
        new StringBuilder(
            "The plan scans a table of about %s, in which this index would find about %s."
                .formatted(rows(sample.tableRows()), rows(choice.rowsFound())));
    if (trial == Trial.USED) {
      reason.append(" HypoPG confirms that the plan would use it.");
    }
    table.parts().stream()
        .flatMap(part -> part.indexes().stream())
        .filter(index -> !index.valid() && index.firstColumn().equals(choice.columns().get(0)))
        .findFirst()
        .ifPresent(
            index ->
                reason.append(
                    " The index %s is not valid. Wait if it is still being built, and otherwise drop it."
                        .formatted(index.name())));
    String action = inspector.createIndex(table.name(), choice.parts(), choice.columns());
    return new Wish("index", table.name(), choice.columns(), reason.toString(), action, digest);
  }

  private Wish statistics(TableProfile table, ColumnSample sample, StatisticsPolicy.Choice choice) {
    String reason =
        ("These columns depend on each other in a sample of %s rows."
                + " A filter on them finds about %s, where the planner expects about %s.")
            .formatted(
                Figures.count(sample.rows().size()),
                rows(choice.rowsFound()),
                rows(choice.rowsExpected()));
    String action = inspector.createStatistics(table.name(), choice.columns(), choice.functional());
    return new Wish("statistics", table.name(), choice.columns(), reason, action, digest);
  }
}
