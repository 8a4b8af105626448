package dev.jdbcgovernor.internal.rules;

import static dev.jdbcgovernor.rules.QueueRules.NO_LIMIT;

import dev.jdbcgovernor.internal.sql.Dialect;
import dev.jdbcgovernor.internal.sql.FactsCache;
import dev.jdbcgovernor.internal.sql.StatementFacts;
import dev.jdbcgovernor.rules.ClassifierRules;
import dev.jdbcgovernor.rules.Condition;
import dev.jdbcgovernor.rules.QueueRules;
import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.rules.RulesProblem;
import dev.jdbcgovernor.rules.SlotUnit;
import dev.jdbcgovernor.rules.WarehouseRules;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds what is valid in a rules file but hardly meant. */
public final class RulesLint {
  private static final int MAX_NAMES_LISTED = 5;

  /** SELECT and INSERT are not among them: a WITH before them can update or delete. */
  private static final Set<String> NEVER_UPDATE_OR_DELETE =
      Set.of("TRUNCATE TABLE", "DROP TABLE", "ALTER TABLE");

  private final String location;
  private final RulesLines lines;
  private final Set<String> storageModes;
  private final Set<String> engineTypes;
  private final FactsCache facts = new FactsCache(Dialect.POSTGRESQL);
  private final List<RulesProblem> warnings = new ArrayList<>();

  private RulesLint(String location, byte[] content, Rules rules) {
    this.location = location;
    this.lines = new RulesLines(content);
    this.storageModes = TableLabels.storageModes(rules).possible();
    this.engineTypes = TableLabels.engineTypes(rules).possible();
  }

  /** Takes a valid file's content and its rules. The warnings are in the order of their lines. */
  public static List<RulesProblem> warnings(String location, byte[] content, Rules rules) {
    var lint = new RulesLint(location, content, rules);
    for (WarehouseRules warehouse : rules.warehouses().values()) {
      warehouse.queues().values().forEach(queue -> lint.checkQueue(warehouse.name(), queue));
      lint.checkClassifiers(warehouse);
    }
    return lint.warnings.stream().sorted(Comparator.comparingInt(RulesProblem::line)).toList();
  }

  private void checkQueue(String warehouse, QueueRules queue) {
    int line = lines.of(warehouse, queue.name());
    String name = "queue \"" + queue.name() + "\" ";
    boolean limited =
        queue.maxConcurrency() != NO_LIMIT
            || queue.maxConcurrencyPerKey() != NO_LIMIT
            || queue.maxRatePerSecond() != NO_LIMIT;
    if (limited && queue.maxQueueSize() == NO_LIMIT) {
      warn(
          line,
          name
              + "is limited but has no max_queue_size, so a flood can leave every thread of the application waiting in it");
    }
    if (!limited && queue.fairBy().isPresent()) {
      warn(line, name + "has fair_by but no limit, so nothing waits and there is nothing to share");
    }
    if (queue.slotPer() == SlotUnit.CONNECTION
        && queue.fairBy().filter("digest"::equals).isPresent()) {
      warn(
          line,
          name + "has fair_by: digest, but a connection takes its slot before it has a digest");
    }
    if (queue.maxHoldMs() != NO_LIMIT && queue.executionTimeoutMs() >= queue.maxHoldMs()) {
      warn(
          line,
          name
              + "has a max_hold_ms that ends the connection before execution_timeout_ms can cancel its statement");
    }
    if (!queue.hasAutoConcurrency()
        && !(Objects.equals(queue.minLimit(), RuleKeys.MIN_AUTO_LIMIT.defaultValue())
            && Objects.equals(queue.maxLimit(), RuleKeys.MAX_AUTO_LIMIT.defaultValue()))) {
      warn(line, name + "has min_limit or max_limit, which count only with max_concurrency: auto");
    }
  }

  private void checkClassifiers(WarehouseRules warehouse) {
    var shadowed = new ShadowedClassifiers();
    for (Classifiers.Declared declared : Classifiers.byPriority(warehouse)) {
      ClassifierRules classifier = declared.rules();
      String problem = problemOf(classifier, shadowed.add(classifier));
      if (problem != null) {
        warn(
            lines.of(warehouse.name(), declared.queue(), classifier.name()),
            "classifier \"" + classifier.name() + "\" " + problem);
      }
    }
  }

  private @Nullable String problemOf(ClassifierRules classifier, List<String> shadowedBy) {
    Set<String> tags = valuesOf(classifier, Condition.COMMAND_TAG);
    Set<String> engines = valuesOf(classifier, Condition.ENGINE_TYPE);
    if (classifier.conditions().isEmpty()) {
      return "can never match: it has no condition";
    }
    if (!storageModes.containsAll(valuesOf(classifier, Condition.STORAGE_MODE))) {
      return "can never match: no entry of tables has storage_mode cold";
    }
    if (!engines.isEmpty() && engines.stream().noneMatch(engineTypes::contains)) {
      return "can never match: no entry of tables has engine_type " + String.join(" or ", engines);
    }
    if (classifier.conditions().containsKey(Condition.HAS_WHERE)
        && !tags.isEmpty()
        && NEVER_UPDATE_OR_DELETE.containsAll(tags)) {
      return "can never match: has_where is about UPDATE and DELETE, not "
          + String.join(", ", tags);
    }
    if (!shadowedBy.isEmpty()) {
      return "can never match: its statements all go to %s first; raise its priority or remove it"
          .formatted(listed(shadowedBy));
    }
    if (!tags.isEmpty() && tags.stream().allMatch(this::neverQueues)) {
      return "holds nothing back: " + String.join(", ", tags) + " by itself never queues";
    }
    return null;
  }

  /** A tag is the shortest statement of its kind. SET and SELECT depend on what follows. */
  private boolean neverQueues(String tag) {
    StatementFacts bare = facts.of(tag).statements().get(0);
    return bare.neverQueues() && !tag.equals("SET") && !tag.equals("SELECT");
  }

  private void warn(int line, String message) {
    warnings.add(new RulesProblem(location, line, message));
  }

  private static Set<String> valuesOf(ClassifierRules classifier, Condition condition) {
    return classifier.conditions().getOrDefault(condition, Set.of());
  }

  private static String listed(List<String> names) {
    List<String> shown = names.subList(0, Math.min(names.size(), MAX_NAMES_LISTED));
    return '"'
        + String.join("\", \"", shown)
        + '"'
        + (shown.size() < names.size() ? " and others" : "");
  }
}
