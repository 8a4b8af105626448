package dev.jdbcgovernor.rules;

import dev.jdbcgovernor.internal.rules.Keys;
import dev.jdbcgovernor.internal.rules.Settings;
import org.jspecify.annotations.Nullable;

/** When a table is due for an automatic ANALYZE, and how that runs. */
public final class StatisticsRules {
  private final Settings settings;

  private StatisticsRules(Builder builder) {
    settings = builder.settings.build();
  }

  /**
   * Returns how many columns a table needs for ANALYZE to name only its predicate columns. 0 means
   * that recording and automatic ANALYZE are off.
   */
  public int analyzePredicateColumnThreshold() {
    return settings.get(Keys.ANALYZE_PREDICATE_COLUMN_THRESHOLD);
  }

  /** Returns the fixed part of the number of changed rows that makes a table due. */
  public long analyzeThreshold() {
    return settings.get(Keys.ANALYZE_THRESHOLD);
  }

  /** Returns the fraction of a table's live rows that is added to {@link #analyzeThreshold()}. */
  public double analyzeScaleFactor() {
    return settings.get(Keys.ANALYZE_SCALE_FACTOR);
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
    private final Settings.Builder settings = new Settings.Builder(Keys.STATISTICS, "statistics");

    Builder() {}

    /** Sets {@link StatisticsRules#analyzePredicateColumnThreshold()}: 0 to 10000, default 10. */
    public Builder analyzePredicateColumnThreshold(int columns) {
      settings.set(Keys.ANALYZE_PREDICATE_COLUMN_THRESHOLD, columns);
      return this;
    }

    /** Sets {@link StatisticsRules#analyzeThreshold()}: 0 or more, default 50. */
    public Builder analyzeThreshold(long rows) {
      settings.set(Keys.ANALYZE_THRESHOLD, rows);
      return this;
    }

    /** Sets {@link StatisticsRules#analyzeScaleFactor()}: 0 to 100, default 0.1. */
    public Builder analyzeScaleFactor(double fraction) {
      settings.set(Keys.ANALYZE_SCALE_FACTOR, fraction);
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
