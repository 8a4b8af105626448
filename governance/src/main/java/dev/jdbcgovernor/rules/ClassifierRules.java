package dev.jdbcgovernor.rules;

import dev.jdbcgovernor.internal.rules.ConditionValues;
import dev.jdbcgovernor.internal.rules.RuleKeys;
import dev.jdbcgovernor.internal.rules.Section;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Conditions that send a statement to a queue when all of them hold. A classifier with no condition
 * matches nothing.
 */
public final class ClassifierRules {
  private final String name;
  private final Section settings;
  private final Map<Condition, Set<String>> conditions;

  private ClassifierRules(Builder builder) {
    var copy = new EnumMap<>(builder.conditions);
    copy.replaceAll((condition, values) -> Collections.unmodifiableSet(new TreeSet<>(values)));
    name = builder.name;
    settings = builder.settings.build();
    conditions = Collections.unmodifiableMap(copy);
  }

  /** Returns the classifier's name, which is unique in its warehouse. */
  public String name() {
    return name;
  }

  /** Returns the priority, from 1 to 100. Higher ones are tried first. */
  public int priority() {
    return settings.get(RuleKeys.PRIORITY);
  }

  /**
   * Returns the conditions that are set, each with at least one value. Values have one spelling:
   * command tags are in upper case, and names in lower case unless they are in double quotes.
   */
  public Map<Condition, Set<String>> conditions() {
    return conditions;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ClassifierRules that
        && name.equals(that.name)
        && settings.equals(that.settings)
        && conditions.equals(that.conditions);
  }

  @Override
  public int hashCode() {
    return Objects.hash(name, settings, conditions);
  }

  @Override
  public String toString() {
    return name + settings + conditions;
  }

  /**
   * Defines a classifier, inside {@link QueueRules.Builder#classifier}. Each method for a condition
   * takes one value or more, and adds them to those it has. A name matches without regard to case
   * unless it is in double quotes: {@code userName("\"Ann\"")}.
   */
  public static final class Builder {
    private final String name;
    private final String place;
    private final Section.Builder settings;
    private final Map<Condition, Set<String>> conditions = new EnumMap<>(Condition.class);

    Builder(String name) {
      this.name = name;
      this.place = RuleNames.describe("classifier", name);
      this.settings = new Section.Builder(RuleKeys.CLASSIFIER, place);
    }

    /** Sets the priority, from 1 to 100. Higher ones are tried first. Default: 50. */
    public Builder priority(int priority) {
      settings.set(RuleKeys.PRIORITY, priority);
      return this;
    }

    /** Requires one of these database users. */
    public Builder userName(String... names) {
      return condition(Condition.USER_NAME, names);
    }

    /** Requires one of these command tags, such as {@code SELECT} or {@code CREATE TABLE}. */
    public Builder commandTag(String... tags) {
      return condition(Condition.COMMAND_TAG, tags);
    }

    /** Requires a connection to one of these databases. */
    public Builder dbName(String... names) {
      return condition(Condition.DB_NAME, names);
    }

    /** Requires one of these digests, as {@code GOVERNOR EXPLAIN} shows them. */
    public Builder digest(String... digests) {
      return condition(Condition.DIGEST, digests);
    }

    /** Requires one of these application names. */
    public Builder applicationName(String... names) {
      return condition(Condition.APPLICATION_NAME, names);
    }

    /** Requires a read of one of these tables: {@code [[db.]schema.]table}, with {@code *}. */
    public Builder readTable(String... tables) {
      return condition(Condition.READ_TABLE, tables);
    }

    /** Requires a write to one of these tables: {@code [[db.]schema.]table}, with {@code *}. */
    public Builder writeTable(String... tables) {
      return condition(Condition.WRITE_TABLE, tables);
    }

    /** Requires a table that one of these engines serves. */
    public Builder engineType(EngineType... engines) {
      return condition(Condition.ENGINE_TYPE, namesOf(engines));
    }

    /** Requires that the statement's tables have all of these storage modes and no other. */
    public Builder storageMode(StorageMode... modes) {
      return condition(Condition.STORAGE_MODE, namesOf(modes));
    }

    /** Requires one of these tags: {@code key=value}, with {@code *} in the value. */
    public Builder tag(String... tags) {
      return condition(Condition.TAG, tags);
    }

    /** Requires an UPDATE or DELETE that has a WHERE, or with {@code false} one that lacks it. */
    public Builder hasWhere(boolean has) {
      return condition(Condition.HAS_WHERE, String.valueOf(has));
    }

    /** Adds values to a condition, as the rules file writes them. */
    public Builder condition(Condition condition, String... values) {
      Set<String> canonical = ConditionValues.canonical(condition, Arrays.asList(values), place);
      conditions.computeIfAbsent(condition, unused -> new TreeSet<>()).addAll(canonical);
      return this;
    }

    /** Sets a property as the rules file writes it, such as {@code priority}. */
    public Builder set(String key, String value) {
      settings.set(key, value);
      return this;
    }

    ClassifierRules build() {
      return new ClassifierRules(this);
    }

    private static String[] namesOf(Enum<?>[] constants) {
      return Arrays.stream(constants).map(Enum::name).toArray(String[]::new);
    }
  }
}
