package dev.jdbcgovernor.internal.rules.store;

import dev.jdbcgovernor.internal.rules.Vocabulary;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The keys that lead from the root of a document to a value. */
record YamlPath(List<Step> steps) {
  static final YamlPath ROOT = new YamlPath(List.of());

  /** One key: how to write it, and how to recognize it where it is already written. */
  record Step(String spelling, Predicate<String> matches) {}

  /** Continues with a key of ours, such as {@code max_concurrency}. */
  YamlPath key(String key) {
    return then(new Step(key, written -> Vocabulary.isSameWord(written, key)));
  }

  /** Continues with a name of the user's choosing. */
  YamlPath name(String typed) {
    String name = typed.strip();
    return then(new Step(name, written -> written.strip().equalsIgnoreCase(name)));
  }

  YamlPath parent() {
    return new YamlPath(steps.subList(0, steps.size() - 1));
  }

  Step last() {
    return steps.get(steps.size() - 1);
  }

  private YamlPath then(Step step) {
    return new YamlPath(Stream.concat(steps.stream(), Stream.of(step)).toList());
  }
}
