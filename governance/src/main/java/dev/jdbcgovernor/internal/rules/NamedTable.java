package dev.jdbcgovernor.internal.rules;

import dev.jdbcgovernor.internal.sql.QualifiedName;
import dev.jdbcgovernor.rules.ClassifierRules;
import dev.jdbcgovernor.rules.Condition;
import dev.jdbcgovernor.rules.QueueRules;
import dev.jdbcgovernor.rules.WarehouseRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One table that a classifier names. A pattern with a wildcard is none, since it may be meant for
 * tables that are yet to come.
 *
 * @param place the condition and the classifier, as a message names them
 */
public record NamedTable(String pattern, String place) {
  /** Those that a classifier expects in this database. */
  public static List<NamedTable> in(WarehouseRules warehouse, String database) {
    List<NamedTable> tables = new ArrayList<>();
    for (QueueRules queue : warehouse.queues().values()) {
      for (ClassifierRules classifier : queue.classifiers().values()) {
        Set<String> databases = classifier.conditions().get(Condition.DB_NAME);
        if (databases == null
            || databases.stream().anyMatch(name -> NamePattern.of(name).matches(database))) {
          addTables(classifier, queue, tables);
        }
      }
    }
    tables.removeIf(table -> !table.parsed().namesOneTableOf(database));
    return tables;
  }

  private static void addTables(ClassifierRules classifier, QueueRules queue, List<NamedTable> to) {
    for (Condition condition : List.of(Condition.READ_TABLE, Condition.WRITE_TABLE)) {
      String place =
          "%s of classifier \"%s\" in queue \"%s\""
              .formatted(condition.key(), classifier.name(), queue.name());
      for (String pattern : classifier.conditions().getOrDefault(condition, Set.of())) {
        to.add(new NamedTable(pattern, place));
      }
    }
  }

  public boolean isAmong(List<QualifiedName> tables) {
    return tables.stream().anyMatch(parsed()::matches);
  }

  /** The table with the most similar name, written with as many parts; null if there is none. */
  public @Nullable String nearestAmong(List<QualifiedName> tables) {
    TablePattern written = parsed();
    return Vocabulary.of("table", tables, written::spellLikeThis).nearest(pattern);
  }

  private TablePattern parsed() {
    return TablePattern.parse(pattern, place);
  }
}
