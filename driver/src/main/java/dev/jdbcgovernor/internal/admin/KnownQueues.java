package dev.jdbcgovernor.internal.admin;

import dev.jdbcgovernor.internal.rules.Vocabulary;
import dev.jdbcgovernor.rules.WarehouseRules;
import java.sql.SQLException;
import java.sql.SQLNonTransientException;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;

/** The names that commands may use: those of the rules, and failing that, of any member. */
final class KnownQueues {
  private final CommandTarget target;
  private final Map<String, Set<String>> byWarehouse = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private boolean hasRules;

  KnownQueues(CommandTarget target) {
    this.target = target;
  }

  void add(String warehouse, String queue) {
    queuesOf(warehouse).add(queue);
  }

  void requireWarehouse(String name) throws SQLException {
    require("warehouse", name, byWarehouse::keySet);
  }

  void requireQueue(String warehouse, String name) throws SQLException {
    requireWarehouse(warehouse);
    require("queue", name, () -> queuesOf(warehouse));
  }

  private void require(String kind, String name, Supplier<Set<String>> names) throws SQLException {
    if (!hasRules) {
      hasRules = true;
      for (WarehouseRules warehouse : target.rules().warehouses().values()) {
        queuesOf(warehouse.name()).addAll(warehouse.queues().keySet());
      }
    }
    if (!names.get().contains(name)) {
      target.members().ask(Questions.QUEUES, "").rows().forEach(q -> add(q.warehouse(), q.name()));
    }
    if (!names.get().contains(name)) {
      throw new SQLNonTransientException(
          Vocabulary.of(kind, names.get()).unknown(name, "the rules").getMessage(), "42704");
    }
  }

  private Set<String> queuesOf(String warehouse) {
    return byWarehouse.computeIfAbsent(
        warehouse, name -> new TreeSet<>(String.CASE_INSENSITIVE_ORDER));
  }
}
