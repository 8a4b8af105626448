package dev.jdbcgovernor.internal.rules;

import static java.util.Comparator.comparing;

import dev.jdbcgovernor.internal.sql.QualifiedName;
import dev.jdbcgovernor.rules.EngineType;
import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.rules.StorageMode;
import dev.jdbcgovernor.rules.TableRules;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** One kind of label from the rules' {@code tables}, spelled as conditions spell their values. */
final class TableLabels {
  private record Label(TablePattern pattern, String value) {}

  private final List<Label> mostSpecificFirst = new ArrayList<>();
  private final String localDefault;
  private final String foreignDefault;

  private TableLabels(
      Rules rules,
      Function<TableRules, Optional<String>> labelOf,
      String localDefault,
      String foreignDefault) {
    for (TableRules table : rules.tables().values()) {
      TablePattern pattern = TablePattern.parse(table.pattern(), "tables");
      labelOf.apply(table).ifPresent(value -> mostSpecificFirst.add(new Label(pattern, value)));
    }
    mostSpecificFirst.sort(comparing(Label::pattern, TablePattern.MOST_SPECIFIC_FIRST));
    this.localDefault = localDefault;
    this.foreignDefault = foreignDefault;
  }

  static TableLabels storageModes(Rules rules) {
    String hot = ConditionValues.spell(StorageMode.HOT);
    return new TableLabels(
        rules, table -> table.storageMode().map(ConditionValues::spell), hot, hot);
  }

  static TableLabels engineTypes(Rules rules) {
    return new TableLabels(
        rules,
        table -> table.engineType().map(EngineType::toString),
        EngineType.HQE.toString(),
        EngineType.SQE.toString());
  }

  /** Returns the labels of all the statement's tables: none only if it has no table. */
  Set<String> of(Subject subject) {
    Set<QualifiedName> tables = new HashSet<>(subject.readTables());
    tables.addAll(subject.writeTables());
    Set<String> labels = new HashSet<>();
    for (QualifiedName table : tables) {
      Optional<String> label = labelOf(table);
      if (label.isPresent()) {
        labels.add(label.get());
      } else if (!subject.containers().contains(table)) {
        labels.add(subject.foreignTables().contains(table) ? foreignDefault : localDefault);
      }
    }
    // Only containers, such as a partitioned table read as a whole: the rows are still somewhere.
    return labels.isEmpty() && !tables.isEmpty() ? Set.of(localDefault) : labels;
  }

  /** Returns the labels that some table can have. */
  Set<String> possible() {
    Set<String> labels = new HashSet<>(List.of(localDefault, foreignDefault));
    mostSpecificFirst.forEach(label -> labels.add(label.value()));
    return labels;
  }

  private Optional<String> labelOf(QualifiedName table) {
    return mostSpecificFirst.stream()
        .filter(label -> label.pattern().matches(table))
        .map(Label::value)
        .findFirst();
  }
}
