package dev.jdbcgovernor.internal.rules.store;

import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One change to the rules, with names, keys and values as the operator typed them. */
public sealed interface RulesEdit {
  /** A change to a queue or its classifiers. It creates the warehouse if the rules lack it. */
  sealed interface OfQueue extends RulesEdit {
    String warehouse();

    String queue();
  }

  /** A change to a classifier. */
  sealed interface OfClassifier extends OfQueue {
    String classifier();
  }

  /** Adds a queue. The file gets the properties in the map's order. */
  record CreateQueue(String warehouse, String queue, Map<String, String> properties)
      implements OfQueue {
    public CreateQueue {
      properties = Collections.unmodifiableMap(new LinkedHashMap<>(properties));
    }
  }

  /** Removes a queue with its classifiers. */
  record DropQueue(String warehouse, String queue) implements OfQueue {}

  /** Sets a property of a queue. */
  record SetQueueProperty(String warehouse, String queue, String key, String value)
      implements OfQueue {}

  /** Returns a property to its default, if it is set. */
  record RemoveQueueProperty(String warehouse, String queue, String key) implements OfQueue {}

  /** Adds a classifier, which matches nothing until it has a condition. */
  record CreateClassifier(
      String warehouse, String queue, String classifier, @Nullable String priority)
      implements OfClassifier {}

  /** Removes a classifier. */
  record DropClassifier(String warehouse, String queue, String classifier)
      implements OfClassifier {}

  /** Sets a property of a classifier: its priority. */
  record SetClassifierProperty(
      String warehouse, String queue, String classifier, String key, String value)
      implements OfClassifier {}

  /** Adds a value to a condition, unless it is there in some spelling. */
  record AddConditionValue(
      String warehouse, String queue, String classifier, String condition, String value)
      implements OfClassifier {}

  /** Removes a value from a condition, and the condition with its last value. */
  record RemoveConditionValue(
      String warehouse, String queue, String classifier, String condition, String value)
      implements OfClassifier {}

  /** Sets the pool gate's reserve. */
  record SetReserve(String value) implements RulesEdit {}

  /** Blocks a digest, or moves the end of its block. */
  record Block(String digest, Instant until) implements RulesEdit {}

  /** Ends a block that is in force. */
  record Unblock(String digest) implements RulesEdit {}
}
