package dev.jdbcgovernor.rules;

import dev.jdbcgovernor.internal.rules.RuleKeys;
import dev.jdbcgovernor.internal.rules.Section;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** When a table is due for an automatic ANALYZE, and how that runs. */
public final class StatisticsRules {
  private final Section settings;

  private StatisticsRules(Builder builder) {
    settings = builder.settings.build();
  }

  /**
   * Returns how many columns a table needs for ANALYZE to name only its predicate columns. 0 means
   * that recording and automatic ANALYZE are off.
   */
  public int analyzePredicateColumnThreshold() {
    return settings.get(RuleKeys.ANALYZE_PREDICATE_COLUMN_THRESHOLD);
  }

  /**
   * Returns the fixed part of the number of changed rows that makes a table due. A table with fewer
   * rows than this is not analyzed.
   */
  public long analyzeThreshold() {
    return settings.get(RuleKeys.ANALYZE_THRESHOLD);
  }

  /** Returns the fraction of a table's live rows that is added to {@link #analyzeThreshold()}. */
  public double analyzeScaleFactor() {
    return settings.get(RuleKeys.ANALYZE_SCALE_FACTOR);
  }

  /** Returns how many changed rows make a bulk change, after which a table is due at once. */
  public long analyzeBulkRows() {
    return settings.get(RuleKeys.ANALYZE_BULK_ROWS);
  }

  /** Returns the most milliseconds that a statement waits for a due ANALYZE. */
  public long analyzeWaitMs() {
    return settings.get(RuleKeys.ANALYZE_WAIT_MS);
  }

  /**
   * Returns whether uncommitted bulk changes to any table are analyzed inside their transaction,
   * which then holds ANALYZE's lock until it ends. PostgreSQL only.
   */
  public boolean analyzeInTransaction() {
    return settings.get(RuleKeys.ANALYZE_IN_TRANSACTION);
  }

  /**
   * Returns the name of the function to call in place of ANALYZE, after its schema if it has one,
   * both as the server stores them. Empty if there is none.
   */
  public List<String> analyzeFunction() {
    return settings.get(RuleKeys.ANALYZE_FUNCTION);
  }

  /** Returns whether ANALYZE runs on MariaDB, where persistent statistics freeze the row count. */
  public boolean mariadbPersistent() {
    return settings.get(RuleKeys.MARIADB_PERSISTENT);
  }

  /** Returns whether ANALYZE runs on MySQL, where it keeps histograms of columns. */
  public boolean mysqlHistograms() {
    return settings.get(RuleKeys.MYSQL_HISTOGRAMS);
  }

  /** Returns the properties in force, defaults included, as text. */
  public Map<String, String> properties() {
    return settings.asText();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof StatisticsRules that && settings.equals(that.settings);
  }

  @Override
  public int hashCode() {
    return settings.hashCode();
  }

  @Override
  public String toString() {
    return settings.toString();
  }

  /** Defines the settings, inside {@link Rules.Builder#statistics}. */
  public static final class Builder {
    private final Section.Builder settings = new Section.Builder(RuleKeys.STATISTICS, "statistics");

    Builder() {}

    /** Sets {@link StatisticsRules#analyzePredicateColumnThreshold()}: 0 to 10000, default 10. */
    public Builder analyzePredicateColumnThreshold(int columns) {
      settings.set(RuleKeys.ANALYZE_PREDICATE_COLUMN_THRESHOLD, columns);
      return this;
    }

    /** Sets {@link StatisticsRules#analyzeThreshold()}: 0 or more, default 50. */
    public Builder analyzeThreshold(long rows) {
      settings.set(RuleKeys.ANALYZE_THRESHOLD, rows);
      return this;
    }

    /** Sets {@link StatisticsRules#analyzeScaleFactor()}: 0 to 100, default 0.1. */
    public Builder analyzeScaleFactor(double fraction) {
      settings.set(RuleKeys.ANALYZE_SCALE_FACTOR, fraction);
      return this;
    }

    /** Sets {@link StatisticsRules#analyzeBulkRows()}: 1 or more, default 5000. */
    public Builder analyzeBulkRows(long rows) {
      settings.set(RuleKeys.ANALYZE_BULK_ROWS, rows);
      return this;
    }

    /** Sets {@link StatisticsRules#analyzeWaitMs()}: 0 to 2147483646, default 1000. */
    public Builder analyzeWaitMs(long millis) {
      settings.set(RuleKeys.ANALYZE_WAIT_MS, millis);
      return this;
    }

    /** Sets {@link StatisticsRules#analyzeInTransaction()}: default false. */
    public Builder analyzeInTransaction(boolean enabled) {
      settings.set(RuleKeys.ANALYZE_IN_TRANSACTION, enabled);
      return this;
    }

    /**
     * Sets {@link StatisticsRules#analyzeFunction()}: {@code [schema.]name}, folded to lower case
     * outside double quotes.
     */
    public Builder analyzeFunction(String name) {
      settings.set(RuleKeys.ANALYZE_FUNCTION, name);
      return this;
    }

    /** Sets {@link StatisticsRules#mariadbPersistent()}: default false. */
    public Builder mariadbPersistent(boolean enabled) {
      settings.set(RuleKeys.MARIADB_PERSISTENT, enabled);
      return this;
    }

    /** Sets {@link StatisticsRules#mysqlHistograms()}: default false. */
    public Builder mysqlHistograms(boolean enabled) {
      settings.set(RuleKeys.MYSQL_HISTOGRAMS, enabled);
      return this;
    }

    /** Sets a property as the rules file writes it, such as {@code analyze_threshold}. */
    public Builder set(String key, String value) {
      settings.set(key, value);
      return this;
    }

    StatisticsRules build() {
      return new StatisticsRules(this);
    }
  }
}
