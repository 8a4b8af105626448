package dev.jdbcgovernor.internal.rules;

import static java.util.Collections.disjoint;
import static java.util.Comparator.comparingInt;

import dev.jdbcgovernor.internal.sql.QualifiedName;
import dev.jdbcgovernor.rules.ClassifierRules;
import dev.jdbcgovernor.rules.Condition;
import dev.jdbcgovernor.rules.EngineType;
import dev.jdbcgovernor.rules.QueueRules;
import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.rules.WarehouseRules;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The classifiers of one warehouse, compiled and in the order in which they are tried. Immutable.
 */
public final class Classifiers {
  public static final Match FALLBACK = new Match(Rules.DEFAULT_QUEUE, null, Integer.MAX_VALUE);
  private static final Set<Condition> ON_TABLES =
      Set.of(
          Condition.READ_TABLE,
          Condition.WRITE_TABLE,
          Condition.ENGINE_TYPE,
          Condition.STORAGE_MODE);

  /** The conditions that a connection can meet before it has run a statement. */
  public static final Set<Condition> KNOWN_WITHOUT_SQL =
      Set.of(Condition.TAG, Condition.USER_NAME, Condition.DB_NAME, Condition.APPLICATION_NAME);

  record Declared(String queue, ClassifierRules rules) {}

  /**
   * @param couldHold whether some meaning of the table names could meet the conditions; null if
   *     none of them is on tables
   */
  private record Compiled(
      Match match, Predicate<Labelled> conditions, @Nullable Predicate<Labelled> couldHold) {}

  /** A statement with its labels, worked out once for all classifiers. */
  private record Labelled(Subject subject, Set<String> storageModes, Set<String> engineTypes) {}

  private final List<Compiled> inOrderOfTrial = new ArrayList<>();
  private final List<Compiled> withoutSql = new ArrayList<>();
  private final boolean connectionsNeedSession;
  private final TableLabels storageModes;
  private final TableLabels engineTypes;
  private final boolean needsTables;
  private final TagIndex tags;

  /**
   * Compiles a warehouse's classifiers.
   *
   * @throws IllegalArgumentException if the rules have no such warehouse; it names the nearest
   */
  public Classifiers(Rules rules, String warehouse) {
    WarehouseRules own = find(rules, warehouse);
    tags = new TagIndex(own);
    List<Declared> declared = byPriority(own);
    boolean needsSession = false;
    for (Declared each : declared) {
      var match = new Match(each.queue(), each.rules().name(), inOrderOfTrial.size());
      var compiled = new Compiled(match, compile(each.rules()), couldHold(each.rules()));
      inOrderOfTrial.add(compiled);
      Set<Condition> conditions = each.rules().conditions().keySet();
      if (KNOWN_WITHOUT_SQL.containsAll(conditions)) {
        withoutSql.add(compiled);
        needsSession |= !Set.of(Condition.TAG).containsAll(conditions);
      }
    }
    connectionsNeedSession = needsSession;
    storageModes = TableLabels.storageModes(rules);
    engineTypes = TableLabels.engineTypes(rules);
    needsTables =
        declared.stream()
            .anyMatch(each -> !disjoint(ON_TABLES, each.rules().conditions().keySet()));
  }

  /** Returns the first classifier that any one of the parts matches, or else the fallback. */
  public Match classify(List<Subject> parts) {
    return firstMatch(inOrderOfTrial, label(parts));
  }

  /** Classifies a connection that has run nothing yet, by the classifiers that need no SQL. */
  public Match classifyConnection(
      String user, String database, String application, Map<String, String> givenTags) {
    Subject subject = Subject.withoutSql(user, database, application, tags.matching(givenTags));
    return firstMatch(withoutSql, List.of(new Labelled(subject, Set.of(), Set.of())));
  }

  /** Returns false if tags alone decide {@link #classifyConnection}. */
  public boolean connectionsNeedSession() {
    return connectionsNeedSession;
  }

  private static Match firstMatch(List<Compiled> classifiers, List<Labelled> labelled) {
    for (Compiled classifier : classifiers) {
      if (any(labelled, classifier.conditions())) {
        return classifier.match();
      }
    }
    return FALLBACK;
  }

  /** Returns whether the match could change if the parts' names meant other tables or views. */
  public boolean dependsOnTables(List<Subject> parts) {
    List<Labelled> labelled = label(parts);
    for (Compiled classifier : inOrderOfTrial) {
      Predicate<Labelled> couldHold = classifier.couldHold();
      if (any(labelled, couldHold != null ? couldHold : classifier.conditions())) {
        return couldHold != null;
      }
    }
    return false;
  }

  private List<Labelled> label(List<Subject> parts) {
    return parts.stream()
        .map(part -> new Labelled(part, storageModes.of(part), engineTypes.of(part)))
        .toList();
  }

  private static @Nullable Predicate<Labelled> couldHold(ClassifierRules classifier) {
    if (disjoint(ON_TABLES, classifier.conditions().keySet())) {
      return null;
    }
    return classifier.conditions().entrySet().stream()
        .map(condition -> couldHold(condition.getKey(), Set.copyOf(condition.getValue())))
        .reduce(part -> true, Predicate::and);
  }

  private static Predicate<Labelled> couldHold(Condition condition, Set<String> values) {
    Predicate<Labelled> reads = part -> !part.subject().readTables().isEmpty();
    Predicate<Labelled> writes = part -> !part.subject().writeTables().isEmpty();
    return switch (condition) {
      case READ_TABLE -> reads;
      case WRITE_TABLE -> writes;
      default -> ON_TABLES.contains(condition) ? reads.or(writes) : compile(condition, values);
    };
  }

  /** Tries one condition by itself. */
  static boolean holds(
      Condition condition,
      Set<String> values,
      Subject part,
      Set<String> modes,
      Set<String> engines) {
    return compile(condition, values).test(new Labelled(part, modes, engines));
  }

  /** Returns the engines of the statement's tables: none only if it has no table. */
  public Set<EngineType> enginesOf(Subject subject) {
    Set<String> labels = engineTypes.of(subject);
    Set<EngineType> engines = EnumSet.allOf(EngineType.class);
    engines.removeIf(engine -> !labels.contains(engine.toString()));
    return engines;
  }

  /** Returns whether any classifier looks at tables. If none does, they need not be resolved. */
  public boolean needsTables() {
    return needsTables;
  }

  public TagIndex tags() {
    return tags;
  }

  private static WarehouseRules find(Rules rules, String name) {
    WarehouseRules warehouse = rules.warehouses().get(name);
    if (warehouse == null) {
      throw Vocabulary.of("warehouse", rules.warehouses().keySet())
          .unknown(name, "governor.warehouse");
    }
    return warehouse;
  }

  static List<Declared> byPriority(WarehouseRules warehouse) {
    List<Declared> all = new ArrayList<>();
    for (QueueRules queue : warehouse.queues().values()) {
      queue.classifiers().values().forEach(each -> all.add(new Declared(queue.name(), each)));
    }
    // The sort is stable and both maps go by name, which settles the ties.
    all.sort(comparingInt((Declared each) -> each.rules().priority()).reversed());
    return all;
  }

  private static Predicate<Labelled> compile(ClassifierRules classifier) {
    return classifier.conditions().entrySet().stream()
        .map(condition -> compile(condition.getKey(), Set.copyOf(condition.getValue())))
        .reduce(Predicate::and)
        .orElse(part -> false);
  }

  private static Predicate<Labelled> compile(Condition condition, Set<String> values) {
    return switch (condition) {
      case USER_NAME -> nameAmong(values, Subject::userName);
      case DB_NAME -> nameAmong(values, Subject::dbName);
      case APPLICATION_NAME -> nameAmong(values, Subject::applicationName);
      case COMMAND_TAG -> part -> !disjoint(values, part.subject().commandTags());
      case DIGEST -> part -> !disjoint(values, part.subject().digests());
      case READ_TABLE -> tableAmong(values, Subject::readTables);
      case WRITE_TABLE -> tableAmong(values, Subject::writeTables);
      case ENGINE_TYPE -> part -> !disjoint(values, part.engineTypes());
      case STORAGE_MODE -> part -> values.equals(part.storageModes());
      case TAG -> part -> !disjoint(values, part.subject().tags());
      case HAS_WHERE -> part -> values.contains(String.valueOf(part.subject().hasWhere()));
    };
  }

  private static Predicate<Labelled> nameAmong(
      Set<String> values, Function<Subject, String> nameOf) {
    List<NamePattern> names = values.stream().map(NamePattern::of).toList();
    return part -> any(names, name -> name.matches(nameOf.apply(part.subject())));
  }

  private static Predicate<Labelled> tableAmong(
      Set<String> values, Function<Subject, Set<QualifiedName>> tablesOf) {
    List<TablePattern> patterns =
        values.stream().map(value -> TablePattern.parse(value, "a classifier")).toList();
    return part -> any(patterns, pattern -> any(tablesOf.apply(part.subject()), pattern::matches));
  }

  /** Runs once per classifier and value, where a stream would cost more than the test itself. */
  private static <T> boolean any(Iterable<T> items, Predicate<T> test) {
    for (T item : items) {
      if (test.test(item)) {
        return true;
      }
    }
    return false;
  }
}
