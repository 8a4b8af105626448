package dev.jdbcgovernor.internal.rules.store;

import dev.jdbcgovernor.internal.rules.ConditionValues;
import dev.jdbcgovernor.internal.rules.RuleKeys;
import dev.jdbcgovernor.internal.rules.store.InvalidEditException.Kind;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.Block;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.OfQueue;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.RemoveQueueProperty;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.Unblock;
import dev.jdbcgovernor.rules.Condition;
import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.rules.WarehouseRules;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Checks edits, and applies them to the model. */
final class RulesEditor {
  private RulesEditor() {}

  /** Returns the edits, preceded by those that remove the blocks which have ended. */
  static List<RulesEdit> afterExpiries(List<RulesEdit> edits, Rules rules, Instant now) {
    Stream<RulesEdit> expiries =
        rules.blocks().entrySet().stream()
            .filter(block -> !block.getValue().isAfter(now))
            .map(block -> new Unblock(block.getKey()));
    return Stream.concat(expiries, edits.stream()).toList();
  }

  static Rules apply(Rules rules, List<RulesEdit> edits) throws InvalidEditException {
    Rules edited = rules;
    try {
      for (RulesEdit edit : edits) {
        if (edit instanceof OfQueue ofQueue) {
          edited = editQueue(edited, ofQueue);
        } else if (edit instanceof RulesEdit.SetReserve reserve) {
          edited = edited.withPoolReserve(reserve.value());
        } else {
          edited = editBlocks(edited, edit);
        }
      }
    } catch (IllegalArgumentException e) {
      throw new InvalidEditException(Kind.BAD_VALUE, e.getMessage());
    }
    return edited;
  }

  static String digest(String typed) {
    return ConditionValues.canonical(Condition.DIGEST, typed, RuleKeys.BLOCKS);
  }

  private static Rules editQueue(Rules rules, OfQueue edit) throws InvalidEditException {
    WarehouseRules existing = rules.warehouses().get(edit.warehouse().strip());
    var draft =
        existing == null ? WarehouseDraft.empty(edit.warehouse()) : new WarehouseDraft(existing);
    draft.apply(edit);
    boolean changesNothing = existing == null && edit instanceof RemoveQueueProperty;
    return changesNothing ? rules : rules.withWarehouse(draft.build());
  }

  private static Rules editBlocks(Rules rules, RulesEdit edit) throws InvalidEditException {
    Map<String, Instant> blocks = new HashMap<>(rules.blocks());
    if (edit instanceof Block block) {
      blocks.put(digest(block.digest()), block.until());
    } else if (edit instanceof Unblock unblock && blocks.remove(digest(unblock.digest())) == null) {
      throw new InvalidEditException(
          Kind.UNKNOWN_NAME, "digest " + digest(unblock.digest()) + " is not blocked");
    }
    return rules.withBlocks(blocks);
  }
}
