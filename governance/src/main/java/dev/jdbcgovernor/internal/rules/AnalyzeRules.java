package dev.jdbcgovernor.internal.rules;

import static java.util.Comparator.comparing;

import dev.jdbcgovernor.internal.sql.QualifiedName;
import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.rules.StatisticsRules;
import dev.jdbcgovernor.rules.TableRules;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The rules' {@code statistics}, together with what their {@code tables} say about ANALYZE. */
public final class AnalyzeRules {
  private record Entry(TablePattern pattern, TableRules settings) {}

  private final StatisticsRules statistics;
  private final List<Entry> mostSpecificFirst;
  private final boolean asksForAnyTable;
  private final long lowestThreshold;
  private final long fewestBulkRows;

  public AnalyzeRules(Rules rules) {
    statistics = rules.statistics();
    mostSpecificFirst =
        rules.tables().values().stream()
            .map(table -> new Entry(TablePattern.parse(table.pattern(), "tables"), table))
            .sorted(comparing(Entry::pattern, TablePattern.MOST_SPECIFIC_FIRST))
            .toList();
    asksForAnyTable = tables().anyMatch(table -> table.analyze().orElse(false));
    lowestThreshold = lowest(TableRules::analyzeThreshold, statistics.analyzeThreshold());
    fewestBulkRows = lowest(TableRules::analyzeBulkRows, statistics.analyzeBulkRows());
  }

  public StatisticsRules statistics() {
    return statistics;
  }

  /** The table's {@code analyze}, if a pattern sets it. */
  public Optional<Boolean> analyze(QualifiedName table) {
    return find(table, TableRules::analyze);
  }

  /** Whether some pattern has {@code analyze: true}. */
  public boolean asksForAnyTable() {
    return asksForAnyTable;
  }

  /** The lowest {@code analyze_threshold} of any table. */
  public long lowestThreshold() {
    return lowestThreshold;
  }

  /** Fewer changed rows than this are no bulk change in any table. */
  public long fewestBulkRows() {
    return fewestBulkRows;
  }

  public Thresholds thresholdsOf(QualifiedName table) {
    return new Thresholds(
        find(table, TableRules::analyzeThreshold).orElse(statistics.analyzeThreshold()),
        find(table, TableRules::analyzeScaleFactor).orElse(statistics.analyzeScaleFactor()),
        find(table, TableRules::analyzeBulkRows).orElse(statistics.analyzeBulkRows()),
        statistics.analyzePredicateColumnThreshold());
  }

  /** Whether the other says the same about every table. */
  public boolean agreesWith(AnalyzeRules other) {
    return other == this
        || (statistics.equals(other.statistics)
            && tables().toList().equals(other.tables().toList()));
  }

  private Stream<TableRules> tables() {
    return mostSpecificFirst.stream().map(Entry::settings);
  }

  private long lowest(Function<TableRules, Optional<Long>> setting, long general) {
    return tables().flatMap(table -> setting.apply(table).stream()).reduce(general, Math::min);
  }

  private <T> Optional<T> find(QualifiedName table, Function<TableRules, Optional<T>> setting) {
    for (Entry entry : mostSpecificFirst) {
      Optional<T> value = setting.apply(entry.settings());
      if (value.isPresent() && entry.pattern().matches(table)) {
        return value;
      }
    }
    return Optional.empty();
  }
}
