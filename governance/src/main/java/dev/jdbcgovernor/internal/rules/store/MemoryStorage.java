package dev.jdbcgovernor.internal.rules.store;

import dev.jdbcgovernor.internal.rules.store.RulesStore.Change;
import dev.jdbcgovernor.rules.Rules;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Rules that only this JVM can change. */
final class MemoryStorage implements Storage {
  private final String whyNotStored;
  private volatile Rules rules;

  MemoryStorage(Rules initial, String whyNotStored) {
    this.rules = initial;
    this.whyNotStored = whyNotStored;
  }

  @Override
  public Rules rules() {
    return rules;
  }

  @Override
  public Change apply(List<RulesEdit> edits, Instant now) throws InvalidEditException {
    Rules edited = RulesEditor.apply(rules, RulesEditor.afterExpiries(edits, rules, now));
    rules = edited;
    return new Change(edited, whyNotStored);
  }

  @Override
  public Optional<Rules> poll(long nowNanos) {
    return Optional.empty();
  }

  @Override
  public void reload() {}
}
