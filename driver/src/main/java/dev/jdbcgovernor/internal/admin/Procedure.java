package dev.jdbcgovernor.internal.admin;

import dev.jdbcgovernor.internal.rules.store.RulesEdit;
import dev.jdbcgovernor.internal.util.Words;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Hologres's procedures. Each takes the warehouse as an optional first argument. */
public enum Procedure {
  HG_CREATE_QUERY_QUEUE(1, "queue", "max_concurrency", "max_queue_size"),
  HG_SET_QUERY_QUEUE_PROPERTY(3, "queue", "key", "value"),
  HG_REMOVE_QUERY_QUEUE_PROPERTY(2, "queue", "key"),
  HG_CLEAR_QUERY_QUEUE(1, "queue"),
  HG_DROP_QUERY_QUEUE(1, "queue"),
  HG_CREATE_CLASSIFIER(2, "queue", "classifier", "priority"),
  HG_SET_CLASSIFIER_PROPERTY(4, "queue", "classifier", "key", "value"),
  HG_SET_CLASSIFIER_RULE_CONDITION_VALUE(4, "queue", "classifier", "condition", "value"),
  HG_REMOVE_CLASSIFIER_RULE_CONDITION_VALUE(4, "queue", "classifier", "condition", "value"),
  HG_DROP_CLASSIFIER(2, "queue", "classifier");

  private static final Pattern NUMBER = Pattern.compile("\\s*[-+]?[\\d.]+\\s*");

  private final int required;

  @SuppressWarnings("ImmutableEnumChecker") // List.of.
  private final List<String> parameters;

  Procedure(int required, String... parameters) {
    this.required = required;
    this.parameters = List.of(parameters);
  }

  static @Nullable Procedure named(String name) {
    return Stream.of(values())
        .filter(procedure -> procedure.name().equalsIgnoreCase(name))
        .findFirst()
        .orElse(null);
  }

  Command call(List<String> given, String ownWarehouse) throws SQLException {
    // Optional arguments are numbers, so a name in their place means that a warehouse came first.
    boolean namesWarehouse =
        given.size() > parameters.size()
            || (given.size() > required && !NUMBER.matcher(given.get(required)).matches());
    String warehouse = namesWarehouse ? given.get(0) : ownWarehouse;
    List<String> a = given.subList(namesWarehouse ? 1 : 0, given.size());
    if (a.size() < required || a.size() > parameters.size()) {
      throw new SQLSyntaxErrorException("Expected " + usage(), "42883");
    }
    String queue = a.get(0);
    if (this == HG_CLEAR_QUERY_QUEUE) {
      return new Command.Clear(warehouse, queue);
    }
    return new Command.Edit(
        warehouse,
        switch (this) {
          case HG_CREATE_QUERY_QUEUE -> new RulesEdit.CreateQueue(warehouse, queue, optional(a));
          case HG_SET_QUERY_QUEUE_PROPERTY ->
              new RulesEdit.SetQueueProperty(warehouse, queue, a.get(1), a.get(2));
          case HG_REMOVE_QUERY_QUEUE_PROPERTY ->
              new RulesEdit.RemoveQueueProperty(warehouse, queue, a.get(1));
          case HG_DROP_QUERY_QUEUE, HG_CLEAR_QUERY_QUEUE ->
              new RulesEdit.DropQueue(warehouse, queue);
          case HG_CREATE_CLASSIFIER ->
              new RulesEdit.CreateClassifier(
                  warehouse, queue, a.get(1), optional(a).get("priority"));
          case HG_SET_CLASSIFIER_PROPERTY ->
              new RulesEdit.SetClassifierProperty(warehouse, queue, a.get(1), a.get(2), a.get(3));
          case HG_SET_CLASSIFIER_RULE_CONDITION_VALUE ->
              new RulesEdit.AddConditionValue(warehouse, queue, a.get(1), a.get(2), a.get(3));
          case HG_REMOVE_CLASSIFIER_RULE_CONDITION_VALUE ->
              new RulesEdit.RemoveConditionValue(warehouse, queue, a.get(1), a.get(2), a.get(3));
          case HG_DROP_CLASSIFIER -> new RulesEdit.DropClassifier(warehouse, queue, a.get(1));
        });
  }

  private Map<String, String> optional(List<String> arguments) {
    Map<String, String> values = new LinkedHashMap<>();
    for (int i = required; i < arguments.size(); i++) {
      values.put(parameters.get(i), arguments.get(i));
    }
    return values;
  }

  String usage() {
    StringBuilder usage =
        new StringBuilder("CALL " + Words.of(this) + " ([warehouse,] ")
            .append(String.join(", ", parameters.subList(0, required)));
    parameters
        .subList(required, parameters.size())
        .forEach(name -> usage.append(" [, ").append(name));
    return usage + "]".repeat(parameters.size() - required) + ")";
  }
}
