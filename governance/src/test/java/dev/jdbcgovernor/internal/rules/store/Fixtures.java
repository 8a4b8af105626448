package dev.jdbcgovernor.internal.rules.store;

import static dev.jdbcgovernor.rules.Rules.DEFAULT_WAREHOUSE;

import dev.jdbcgovernor.internal.rules.InvalidRulesException;
import dev.jdbcgovernor.internal.rules.RulesFile;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.AddConditionValue;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.Block;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.CreateClassifier;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.CreateQueue;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.DropClassifier;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.DropQueue;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.RemoveConditionValue;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.RemoveQueueProperty;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.SetClassifierProperty;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.SetQueueProperty;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.Unblock;
import dev.jdbcgovernor.internal.rules.store.RulesStore.Change;
import dev.jdbcgovernor.rules.QueueRules;
import dev.jdbcgovernor.rules.Rules;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Short ways to write edits and look at their outcome. */
final class Fixtures {
  /** As a YAML number it would lose its zeros. */
  static final String DIGEST = "00000000000000000000000000001e10";

  static final Instant FUTURE = Instant.parse("2999-01-01T00:00:00Z");

  private Fixtures() {}

  static RulesStore open(Path file) throws InvalidRulesException {
    return RulesStore.open(file.toString(), Fixtures.class.getClassLoader());
  }

  static Rules read(Path file) throws InvalidRulesException {
    return RulesFile.read(file.toString(), Fixtures.class.getClassLoader());
  }

  static Change apply(RulesStore store, RulesEdit... edits) throws InvalidEditException {
    return store.apply(List.of(edits));
  }

  /** Reads a verb and its arguments, such as {@code set a max_concurrency 2}. */
  static RulesEdit edit(String command) {
    String[] word = command.split(" ", -1);
    String warehouse = DEFAULT_WAREHOUSE;
    return switch (word[0]) {
      case "create" -> new CreateQueue(warehouse, word[1], Map.of());
      case "drop" -> new DropQueue(warehouse, word[1]);
      case "set" -> new SetQueueProperty(warehouse, word[1], word[2], word[3]);
      case "unset" -> new RemoveQueueProperty(warehouse, word[1], word[2]);
      case "classify" -> new CreateClassifier(warehouse, word[1], word[2], null);
      case "declassify" -> new DropClassifier(warehouse, word[1], word[2]);
      case "rank" -> new SetClassifierProperty(warehouse, word[1], word[2], word[3], word[4]);
      case "add" -> new AddConditionValue(warehouse, word[1], word[2], word[3], word[4]);
      case "remove" -> new RemoveConditionValue(warehouse, word[1], word[2], word[3], word[4]);
      case "block" -> new Block(word[1], FUTURE);
      case "unblock" -> new Unblock(word[1]);
      default -> throw new IllegalArgumentException(command);
    };
  }

  static Map<String, QueueRules> queuesOf(Rules rules) {
    return rules.warehouses().get(DEFAULT_WAREHOUSE).queues();
  }

  /** Returns a file in which the queue {@code a} has this limit. */
  static String limit(int maxConcurrency) {
    return "queues: {a: {max_concurrency: " + maxConcurrency + "}}\n";
  }

  static int limitOf(Rules rules) {
    return queuesOf(rules).get("a").maxConcurrency();
  }
}
