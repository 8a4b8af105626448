package dev.jdbcgovernor.internal.statistics;

import static java.util.Comparator.comparingLong;

import dev.jdbcgovernor.internal.rules.AnalyzeRules;
import dev.jdbcgovernor.internal.rules.Thresholds;
import dev.jdbcgovernor.internal.sql.QualifiedName;
import dev.jdbcgovernor.internal.statistics.DueAnalyze.Reason;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * The partitions of a table that is due, and the choice of those to analyze. We do not see where a
 * statement's rows go, so the choice rests on what the server shows.
 *
 * @param leaves the partitions that store rows, at any depth
 * @param locksFit whether the server can spare the locks for one transaction on all of them
 * @param parentRecurses whether an ANALYZE of the parent also analyzes every partition
 * @param parentRows the rows that the parent's last ANALYZE found; 0 or less if unknown
 * @param parentAnalyzedAgo negative if never
 */
public record Partitions(
    List<Leaf> leaves,
    boolean locksFit,
    boolean parentRecurses,
    long parentRows,
    long parentAnalyzedAgo) {

  private static final long PARENT_INTERVAL = TimeUnit.DAYS.toNanos(1);
  private static final int PARENT_GROWTH = 10;

  /**
   * One partition.
   *
   * @param countedRows the rows that its last ANALYZE or VACUUM found, or 0
   * @param addedRows an estimate from how much it has grown since then, which shows at once
   * @param changes the server's counter, which is late, and which a column list does not reset
   * @param hasStatistics false also if an expression index of it has none
   * @param analyzedAgo negative if never
   * @param small it has too few rows to be analyzed
   */
  public record Leaf(
      QualifiedName name,
      long countedRows,
      long addedRows,
      long changes,
      boolean hasStatistics,
      long analyzedAgo,
      boolean small) {

    private boolean wasAnalyzedWithin(long time) {
      return analyzedAgo >= 0 && analyzedAgo < time;
    }

    /** Its part of the parent's run. Its first statistics are for all columns. */
    public DueAnalyze partOf(DueAnalyze parent, AnalyzeRules rules) {
      return new DueAnalyze(
          parent.reason(),
          hasStatistics || parent.reason() == Reason.MANUAL ? parent.columns() : List.of(),
          parent.worthWaiting(),
          Math.max(addedRows, changes),
          rules.thresholdsOf(name).changesFor(countedRows),
          countedRows,
          parent.at());
    }
  }

  /**
   * Returns the partitions to analyze, with the one that has changed most first.
   *
   * @param changedAgo an ANALYZE that is younger than this has seen the parent's changes
   */
  public List<Leaf> changed(DueAnalyze due, AnalyzeRules rules, long changedAgo) {
    List<Leaf> large = leaves.stream().filter(leaf -> !leaf.small()).toList();
    // Growth is certain. The counters are needed only if it does not explain the changes.
    boolean explained = 2 * large.stream().mapToLong(Leaf::addedRows).sum() > due.changes();
    long halfOfAverage = due.changes() / Math.max(1, 2 * large.size());
    return large.stream()
        .filter(
            leaf -> {
              Thresholds thresholds = rules.thresholdsOf(leaf.name());
              long limit = thresholds.changesFor(leaf.countedRows());
              if (due.reason() != Reason.CHANGES) {
                limit = Math.min(limit, Math.max(thresholds.rows(), halfOfAverage));
              }
              return !leaf.hasStatistics()
                  || leaf.addedRows() > limit
                  || (!explained && leaf.changes() > limit && !leaf.wasAnalyzedWithin(changedAgo));
            })
        .sorted(comparingLong(Leaf::addedRows).thenComparingLong(Leaf::changes).reversed())
        .toList();
  }

  /** Whether a bulk change shows in no partition yet, because the counters are late. */
  public boolean mayShowChangesLater(long changedAgo) {
    return changedAgo < TableCounters.USUAL_DELAY
        && leaves.stream().noneMatch(leaf -> leaf.wasAnalyzedWithin(changedAgo));
  }

  /**
   * Whether the parent needs statistics of its own, and can get them without harm. Queries filter
   * with the statistics of the partitions, so the parent's may be much older.
   */
  public boolean parentIsDue(DueAnalyze due, AnalyzeRules rules) {
    boolean harmless =
        !parentRecurses
            || leaves.stream()
                .allMatch(
                    leaf ->
                        leaf.countedRows() >= rules.thresholdsOf(leaf.name()).minimumRows()
                            && rules.analyze(leaf.name()).orElse(true));
    long rows = leaves.stream().mapToLong(Leaf::countedRows).sum();
    return locksFit
        && harmless
        && (due.reason() == Reason.NEVER_ANALYZED
            || due.reason() == Reason.NO_STATISTICS
            || parentAnalyzedAgo < 0
            || parentAnalyzedAgo > PARENT_INTERVAL
            || (parentRows > 0 && rows > PARENT_GROWTH * parentRows));
  }
}
