package dev.jdbcgovernor.internal.rules;

import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.rules.ClassifierRules;
import dev.jdbcgovernor.rules.ClassifierTrial;
import dev.jdbcgovernor.rules.ClassifierTrial.Check;
import dev.jdbcgovernor.rules.Condition;
import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.rules.WarehouseRules;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/** Tries each condition of each classifier on a statement, to say why it goes where it does. */
public final class Trials {
  record Entrant(String queue, ClassifierRules classifier) {}

  private final Rules rules;

  private Trials(Rules rules) {
    this.rules = rules;
  }

  /** In the order of trial. Of several statements, each shows the one that comes closest. */
  public static List<ClassifierTrial> of(Rules rules, String warehouse, List<Subject> parts) {
    WarehouseRules own = rules.warehouses().get(warehouse);
    var trials = new Trials(rules);
    return own == null ? List.of() : inOrder(own).stream().map(e -> trials.run(e, parts)).toList();
  }

  static List<Entrant> inOrder(WarehouseRules warehouse) {
    return warehouse.queues().values().stream()
        .flatMap(q -> q.classifiers().values().stream().map(each -> new Entrant(q.name(), each)))
        .sorted(comparingInt((Entrant each) -> each.classifier().priority()).reversed())
        .toList();
  }

  private ClassifierTrial run(Entrant entrant, List<Subject> parts) {
    ClassifierRules classifier = entrant.classifier();
    List<Check> closest =
        parts.stream()
            .map(part -> check(classifier, part))
            .min(comparingInt(Trials::failures))
            .orElse(List.of());
    boolean matches = !closest.isEmpty() && failures(closest) == 0;
    return new ClassifierTrial(
        entrant.queue(), classifier.name(), classifier.priority(), matches, closest);
  }

  private List<Check> check(ClassifierRules classifier, Subject part) {
    List<Check> checks = new ArrayList<>();
    classifier
        .conditions()
        .forEach(
            (condition, values) ->
                checks.add(
                    new Check(
                        condition,
                        List.copyOf(values),
                        actual(condition, part).stream()
                            .map(Object::toString)
                            .filter(value -> !value.isEmpty())
                            .sorted()
                            .toList(),
                        holds(condition, values, part))));
    return List.copyOf(checks);
  }

  private boolean holds(Condition condition, Set<String> values, Subject part) {
    Rules alone =
        Rules.builder()
            .queue(
                "q",
                q -> q.classifier("c", c -> c.condition(condition, values.toArray(String[]::new))))
            .build();
    WarehouseRules only = requireNonNull(alone.warehouses().get(Rules.DEFAULT_WAREHOUSE));
    return new Classifiers(rules.withWarehouse(only), only.name())
            .classify(List.of(part))
            .classifier()
        != null;
  }

  private Collection<?> actual(Condition condition, Subject part) {
    return switch (condition) {
      case USER_NAME -> List.of(part.userName());
      case DB_NAME -> List.of(part.dbName());
      case APPLICATION_NAME -> List.of(part.applicationName());
      case COMMAND_TAG -> part.commandTags();
      case DIGEST -> part.digests();
      case READ_TABLE -> part.readTables();
      case WRITE_TABLE -> part.writeTables();
      case ENGINE_TYPE -> TableLabels.engineTypes(rules).of(part);
      case STORAGE_MODE -> TableLabels.storageModes(rules).of(part);
      default -> List.of();
    };
  }

  private static int failures(List<Check> checks) {
    return (int) checks.stream().filter(check -> !check.holds()).count();
  }
}
