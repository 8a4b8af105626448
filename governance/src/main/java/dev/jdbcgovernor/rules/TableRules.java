package dev.jdbcgovernor.rules;

import dev.jdbcgovernor.internal.rules.RuleKeys;
import dev.jdbcgovernor.internal.rules.Section;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Labels for the tables that match a pattern: what the catalog cannot tell. Where several patterns
 * match a table, each label comes from the most specific one that sets it.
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

  /** Defines labels, inside {@link Rules.Builder#table}. */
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

    /** Sets a label as the rules file writes it, such as {@code storage_mode}. */
    public Builder set(String key, String value) {
      settings.set(key, value);
      return this;
    }

    TableRules build() {
      return new TableRules(this);
    }
  }
}
