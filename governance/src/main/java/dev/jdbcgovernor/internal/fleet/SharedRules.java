package dev.jdbcgovernor.internal.fleet;

import java.util.concurrent.CompletableFuture;

/**
 * The text of a fleet's rules, and its version: the time of the change on the store's clock, in
 * milliseconds. A counter would begin again when the store lost its data, and older rules would
 * then win. Rules that commands have built from an empty store do use a counter, so that they never
 * replace pushed rules that the store has lost.
 */
public interface SharedRules {
  /** The version of a store that has no rules. */
  long NONE = 0;

  /** Expects any version. */
  long ANY = -1;

  /** One version of the rules. */
  record Stored(long version, String text) {}

  /** Leaves the text empty unless the store's version is later than {@code known}. */
  CompletableFuture<Stored> read(long known);

  /** Returns the new version, or {@link #NONE} if the store did not have the expected one. */
  CompletableFuture<Long> replace(long expected, String text);

  /** Puts rules back under their own version, unless the store has that one or a later. */
  CompletableFuture<?> restore(Stored rules);
}
