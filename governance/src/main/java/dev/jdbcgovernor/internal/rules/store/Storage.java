package dev.jdbcgovernor.internal.rules.store;

import dev.jdbcgovernor.internal.fleet.SharedRules;
import dev.jdbcgovernor.internal.rules.InvalidRulesException;
import dev.jdbcgovernor.internal.rules.store.RulesStore.Change;
import dev.jdbcgovernor.rules.Rules;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Where a {@link RulesStore} keeps its rules, under the contracts of that class. Any thread may
 * call {@link #rules} and {@link #version}; the store makes the other calls one at a time.
 */
interface Storage {
  Rules rules();

  default long version() {
    return SharedRules.NONE;
  }

  Change apply(List<RulesEdit> edits, Instant now) throws InvalidEditException;

  Optional<Rules> poll(long nowNanos) throws InvalidRulesException;

  void reload() throws InvalidRulesException;

  default void fetch() throws IOException, InvalidRulesException {
    reload();
  }
}
