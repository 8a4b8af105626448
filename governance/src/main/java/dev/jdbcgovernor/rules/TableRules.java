package dev.jdbcgovernor.rules;

import dev.jdbcgovernor.internal.rules.RuleKeys;
import dev.jdbcgovernor.internal.rules.Section;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Labels and ANALYZE settings for the tables that match a pattern. Where several patterns match a
 * table, each value comes from the most specific one that sets it.
 */
public final class TableRules {
  private final String pattern;
  private final Section settings;

  private TableRules(Builder builder) {
    pattern = builder.pattern;
    settings = builder.settings.build();
  }

  /** Returns {@code [[db.]schema.]table}, in lower case outside double quotes. */
  public String pattern() {
    return pattern;
  }

  /** Returns the storage mode, if this pattern sets one. */
  public Optional<StorageMode> storageMode() {
    return settings.find(RuleKeys.STORAGE_MODE);
  }

  /** Returns the engine, if this pattern sets one. */
  public Optional<EngineType> engineType() {
    return settings.find(RuleKeys.ENGINE_TYPE);
  }

  /** Returns whether the tables are analyzed automatically, if this pattern says so. */
  public Optional<Boolean> analyze() {
    return settings.find(RuleKeys.TABLE_ANALYZE);
  }

  /** Returns what replaces {@link StatisticsRules#analyzeThreshold()}, if anything does. */
  public Optional<Long> analyzeThreshold() {
    return settings.find(RuleKeys.TABLE_ANALYZE_THRESHOLD);
  }

  /** Returns what replaces {@link StatisticsRules#analyzeScaleFactor()}, if anything does. */
  public Optional<Double> analyzeScaleFactor() {
    return settings.find(RuleKeys.TABLE_ANALYZE_SCALE_FACTOR);
  }

  /** Returns what replaces {@link StatisticsRules#analyzeBulkRows()}, if anything does. */
  public Optional<Long> analyzeBulkRows() {
    return settings.find(RuleKeys.TABLE_ANALYZE_BULK_ROWS);
  }

  /** Returns the properties that this pattern sets, as text. */
  public Map<String, String> properties() {
    return settings.asText();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TableRules that
        && pattern.equals(that.pattern)
        && settings.equals(that.settings);
  }

  @Override
  public int hashCode() {
    return Objects.hash(pattern, settings);
  }

  @Override
  public String toString() {
    return pattern + settings;
  }

  /** Defines the settings, inside {@link Rules.Builder#table}. */
  public static final class Builder {
    private final String pattern;
    private final Section.Builder settings;

    Builder(String pattern) {
      this.pattern = pattern;
      this.settings = new Section.Builder(RuleKeys.TABLE, RuleNames.describe("table", pattern));
    }

    /** Sets the tables' storage mode. */
    public Builder storageMode(StorageMode mode) {
      settings.set(RuleKeys.STORAGE_MODE, mode);
      return this;
    }

    /** Sets the tables' engine. */
    public Builder engineType(EngineType engine) {
      settings.set(RuleKeys.ENGINE_TYPE, engine);
      return this;
    }

    /**
     * Turns automatic ANALYZE off for the tables, or turns it on where it is off by default, as on
     * YugabyteDB.
     */
    public Builder analyze(boolean automatic) {
      settings.set(RuleKeys.TABLE_ANALYZE, automatic);
      return this;
    }

    /** Sets {@link TableRules#analyzeThreshold()}: 0 or more. */
    public Builder analyzeThreshold(long rows) {
      settings.set(RuleKeys.TABLE_ANALYZE_THRESHOLD, rows);
      return this;
    }

    /** Sets {@link TableRules#analyzeScaleFactor()}: 0 to 100. */
    public Builder analyzeScaleFactor(double fraction) {
      settings.set(RuleKeys.TABLE_ANALYZE_SCALE_FACTOR, fraction);
      return this;
    }

    /** Sets {@link TableRules#analyzeBulkRows()}: 1 or more. */
    public Builder analyzeBulkRows(long rows) {
      settings.set(RuleKeys.TABLE_ANALYZE_BULK_ROWS, rows);
      return this;
    }

    /** Sets a property as the rules file writes it, such as {@code storage_mode}. */
    public Builder set(String key, String value) {
      settings.set(key, value);
      return this;
    }

    TableRules build() {
      return new TableRules(this);
    }
  }
}
