package dev.jdbcgovernor.internal.rules;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The checked properties of one section of the rules. Immutable, with defaults filled in. */
public final class Section {
  private final Map<String, Object> values;

  private Section(Map<String, Object> values) {
    this.values = Map.copyOf(values);
  }

  /** Returns the value of a key that has a default. */
  public <T> T get(Key<T> key) {
    return find(key).orElseThrow();
  }

  @SuppressWarnings("unchecked") // Only a key's default and its parser supply its value.
  public <T> Optional<T> find(Key<T> key) {
    return Optional.ofNullable((T) values.get(key.name()));
  }

  /** Returns the values as text, sorted by key. */
  public Map<String, String> asText() {
    Map<String, String> text = new TreeMap<>();
    values.forEach((key, value) -> text.put(key, value.toString()));
    return Collections.unmodifiableMap(text);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Section that && values.equals(that.values);
  }

  @Override
  public int hashCode() {
    return values.hashCode();
  }

  @Override
  public String toString() {
    return asText().toString();
  }

  /** The one gate for properties, whether they come typed or as text. */
  public static final class Builder {
    private final List<Key<?>> keys;
    private final String place;
    private final Map<String, Object> values = new HashMap<>();

    /** Starts from the defaults. Messages name the {@code place}: {@code queue "reports"}. */
    public Builder(List<Key<?>> keys, String place) {
      this.keys = keys;
      this.place = place;
      for (Key<?> key : keys) {
        if (key.defaultValue() != null) {
          values.put(key.name(), key.defaultValue());
        }
      }
    }

    public void set(String key, String text) {
      set(RuleKeys.resolve(keys, key, place), text);
    }

    /** A typed value is checked as its text, so it cannot pass where a file's would not. */
    public void set(Key<?> key, Object value) {
      var written = new WrittenValue(key.name(), value.toString().strip(), place);
      values.put(key.name(), key.parser().apply(written));
    }

    public Section build() {
      return new Section(values);
    }
  }
}
