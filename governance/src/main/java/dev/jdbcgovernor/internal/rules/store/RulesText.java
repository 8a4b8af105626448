package dev.jdbcgovernor.internal.rules.store;

import dev.jdbcgovernor.internal.rules.ConditionValues;
import dev.jdbcgovernor.internal.rules.EncodedText;
import dev.jdbcgovernor.internal.rules.InvalidRulesException;
import dev.jdbcgovernor.internal.rules.Key;
import dev.jdbcgovernor.internal.rules.RuleKeys;
import dev.jdbcgovernor.internal.rules.RulesFile;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.AddConditionValue;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.Block;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.CreateClassifier;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.CreateQueue;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.DropClassifier;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.DropQueue;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.OfClassifier;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.OfQueue;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.RemoveConditionValue;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.RemoveQueueProperty;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.SetClassifierProperty;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.SetQueueProperty;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.Unblock;
import dev.jdbcgovernor.rules.Condition;
import dev.jdbcgovernor.rules.Rules;
import java.io.IOException;
import java.util.List;
import java.util.function.Predicate;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** Applies edits that have been checked to the text of a rules file. It knows the file's shape. */
final class RulesText {
  // The edits are valid by now, so no message will show it.
  private static final String PLACE = "an edit";

  private final YamlEditor yaml;

  private RulesText(String text) {
    yaml = new YamlEditor(text);
  }

  /**
   * Returns a valid file's content with the edits made.
   *
   * @throws IOException if the result would not read as the {@code intended} rules
   */
  static byte[] edit(byte[] content, List<RulesEdit> edits, Rules intended) throws IOException {
    String unsupported =
        "the change cannot be made in the way that this part of its YAML is written";
    EncodedText original = EncodedText.decode(content);
    try {
      var text = new RulesText(original.text());
      edits.forEach(text::apply);
      byte[] edited = original.encode(text.yaml.text());
      if (!RulesFile.parse("the edited file", edited).equals(intended)) {
        throw new IOException(unsupported);
      }
      return edited;
    } catch (InvalidRulesException e) {
      throw new IOException(e.getMessage(), e);
    } catch (YamlEngineException e) {
      throw new IOException(unsupported, e);
    }
  }

  private void apply(RulesEdit edit) {
    if (edit instanceof Block block) {
      yaml.put(pathOfBlock(block.digest()), block.until().toString());
    } else if (edit instanceof Unblock unblock) {
      yaml.remove(pathOfBlock(unblock.digest()));
    } else if (edit instanceof RulesEdit.SetReserve reserve) {
      set(
          YamlPath.ROOT.key(RuleKeys.POOL_SECTION),
          RuleKeys.POOL,
          RuleKeys.RESERVE.name(),
          reserve.value());
    } else if (edit instanceof OfClassifier ofClassifier) {
      editClassifier(ofClassifier);
    } else {
      editQueue((OfQueue) edit);
    }
  }

  private void editQueue(OfQueue edit) {
    YamlPath queue = pathOfQueue(edit);
    if (edit instanceof CreateQueue create) {
      yaml.createMapping(queue);
      create.properties().forEach((key, value) -> set(queue, RuleKeys.QUEUE, key, value));
    } else if (edit instanceof DropQueue) {
      yaml.remove(queue);
    } else if (edit instanceof SetQueueProperty set) {
      set(queue, RuleKeys.QUEUE, set.key(), set.value());
    } else if (edit instanceof RemoveQueueProperty remove) {
      yaml.remove(property(queue, RuleKeys.QUEUE, remove.key()));
    }
  }

  private void editClassifier(OfClassifier edit) {
    YamlPath classifier = pathOfQueue(edit).key(RuleKeys.CLASSIFIERS).name(edit.classifier());
    if (edit instanceof CreateClassifier create) {
      yaml.createMapping(classifier);
      if (create.priority() != null) {
        set(classifier, RuleKeys.CLASSIFIER, RuleKeys.PRIORITY.name(), create.priority());
      }
    } else if (edit instanceof DropClassifier) {
      yaml.remove(classifier);
    } else if (edit instanceof SetClassifierProperty set) {
      set(classifier, RuleKeys.CLASSIFIER, set.key(), set.value());
    } else if (edit instanceof AddConditionValue add) {
      Condition condition = ConditionValues.condition(add.condition(), PLACE);
      YamlPath values = classifier.key(condition.key());
      if (!yaml.hasItem(values, sameAs(condition, add.value()))) {
        yaml.addItem(values, add.value().strip());
      }
    } else if (edit instanceof RemoveConditionValue remove) {
      Condition condition = ConditionValues.condition(remove.condition(), PLACE);
      yaml.removeItems(classifier.key(condition.key()), sameAs(condition, remove.value()));
    }
  }

  private void set(YamlPath owner, List<Key<?>> section, String key, String value) {
    yaml.put(property(owner, section, key), value.strip());
  }

  private YamlPath pathOfQueue(OfQueue edit) {
    YamlPath named = YamlPath.ROOT.key(RuleKeys.WAREHOUSES).name(edit.warehouse());
    boolean atTopLevel =
        edit.warehouse().strip().equalsIgnoreCase(Rules.DEFAULT_WAREHOUSE) && !yaml.has(named);
    return (atTopLevel ? YamlPath.ROOT : named).key(RuleKeys.QUEUES).name(edit.queue());
  }

  private static YamlPath pathOfBlock(String digest) {
    return YamlPath.ROOT.key(RuleKeys.BLOCKS).name(RulesEditor.digest(digest));
  }

  private static YamlPath property(YamlPath owner, List<Key<?>> section, String key) {
    return owner.key(RuleKeys.resolve(section, key, PLACE).name());
  }

  private static Predicate<String> sameAs(Condition condition, String value) {
    String canonical = ConditionValues.canonical(condition, value, PLACE);
    return written -> ConditionValues.canonical(condition, written, PLACE).equals(canonical);
  }
}
