package dev.jdbcgovernor.internal.rules;

import static java.util.Comparator.comparingInt;

import dev.jdbcgovernor.internal.sql.QualifiedName;
import dev.jdbcgovernor.rules.ClassifierRules;
import dev.jdbcgovernor.rules.ClassifierTrial;
import dev.jdbcgovernor.rules.ClassifierTrial.Check;
import dev.jdbcgovernor.rules.Condition;
import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.rules.WarehouseRules;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Tries each condition of each classifier on a statement, to say why it goes where it does. */
public final class ClassifierTrials {
  private final TableLabels storageModes;
  private final TableLabels engineTypes;
  private final Map<String, String> tags;
  private final Predicate<QualifiedName> mayShow;

  private ClassifierTrials(
      Rules rules, Map<String, String> tags, Predicate<QualifiedName> mayShow) {
    this.mayShow = mayShow;
    this.storageModes = TableLabels.storageModes(rules);
    this.engineTypes = TableLabels.engineTypes(rules);
    this.tags = tags;
  }

  /**
   * Returns one trial for each classifier, in the order in which they are tried. If there are
   * several statements, a trial shows the one that fails the fewest conditions.
   *
   * @param mayShow the tables that a trial may name; all of them count for its outcome
   */
  public static List<ClassifierTrial> of(
      Rules rules,
      String warehouse,
      List<Subject> parts,
      Map<String, String> tags,
      Predicate<QualifiedName> mayShow) {
    WarehouseRules own = rules.warehouses().get(warehouse);
    var trials = new ClassifierTrials(rules, tags, mayShow);
    return own == null
        ? List.of()
        : Classifiers.byPriority(own).stream().map(e -> trials.run(e, parts)).toList();
  }

  private ClassifierTrial run(Classifiers.Declared declared, List<Subject> parts) {
    ClassifierRules classifier = declared.rules();
    List<Check> closest =
        parts.stream()
            .map(part -> check(classifier, part))
            .min(comparingInt(ClassifierTrials::failures))
            .orElse(List.of());
    boolean matches = !closest.isEmpty() && failures(closest) == 0;
    return new ClassifierTrial(
        declared.queue(), classifier.name(), classifier.priority(), matches, closest);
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
    return Classifiers.holds(condition, values, part, storageModes.of(part), engineTypes.of(part));
  }

  private Collection<?> actual(Condition condition, Subject part) {
    return switch (condition) {
      case USER_NAME -> List.of(part.userName());
      case DB_NAME -> List.of(part.dbName());
      case APPLICATION_NAME -> List.of(part.applicationName());
      case COMMAND_TAG -> part.commandTags();
      case DIGEST -> part.digests();
      case READ_TABLE -> part.readTables().stream().filter(mayShow).toList();
      case WRITE_TABLE -> part.writeTables().stream().filter(mayShow).toList();
      case ENGINE_TYPE -> engineTypes.of(part);
      case STORAGE_MODE -> storageModes.of(part);
      case TAG -> tags.entrySet();
      case HAS_WHERE -> Stream.ofNullable(part.hasWhere()).toList();
    };
  }

  private static int failures(List<Check> checks) {
    return (int) checks.stream().filter(check -> !check.holds()).count();
  }
}
