package dev.jdbcgovernor.internal.rules.store;

import dev.jdbcgovernor.internal.rules.InvalidRulesException;
import dev.jdbcgovernor.internal.rules.RulesFile;
import dev.jdbcgovernor.internal.rules.store.InvalidEditException.Kind;
import dev.jdbcgovernor.rules.Rules;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;

/** The valid bytes of a rules file, wherever they are kept, and their rules. Immutable. */
public final class RulesContent {
  private final byte[] bytes;
  private final Rules rules;

  private RulesContent(byte[] bytes, Rules rules) {
    this.bytes = bytes;
    this.rules = rules;
  }

  public static RulesContent empty() {
    return new RulesContent("queues: {}\n".getBytes(StandardCharsets.UTF_8), Rules.empty());
  }

  public static RulesContent parse(String location, byte[] bytes) throws InvalidRulesException {
    return new RulesContent(bytes, RulesFile.parse(location, bytes));
  }

  public byte[] bytes() {
    return bytes;
  }

  public Rules rules() {
    return rules;
  }

  /** Makes all the edits or none, and keeps the comments. Blocks that have ended are dropped. */
  public RulesContent edited(List<RulesEdit> edits, Instant now) throws InvalidEditException {
    List<RulesEdit> all = RulesEditor.afterExpiries(edits, rules, now);
    Rules intended = RulesEditor.apply(rules, all);
    try {
      return new RulesContent(RulesText.edit(bytes, all, intended), intended);
    } catch (IOException e) {
      throw new InvalidEditException(Kind.STORE, e.getMessage());
    }
  }
}
