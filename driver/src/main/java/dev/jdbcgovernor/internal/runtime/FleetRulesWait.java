package dev.jdbcgovernor.internal.runtime;

import dev.jdbcgovernor.FleetView;
import dev.jdbcgovernor.internal.fleet.SharedRules;
import dev.jdbcgovernor.internal.rules.InvalidRulesException;
import dev.jdbcgovernor.internal.rules.store.RulesStore;
import dev.jdbcgovernor.internal.util.Log;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A first connection's wait for the fleet's rules.
 *
 * <p>A JVM starts with no rules only when it knows that there are none: Redis has said so, and so
 * has every member. In any doubt it takes the fallback file, or fails the connection.
 */
final class FleetRulesWait {
  /** Only tests change it. */
  static volatile Duration timeout = Duration.ofSeconds(30);

  /** Long enough for members to join a Redis that has just come back empty. */
  private static final Duration REJOIN_TIME = Duration.ofMillis(1500);

  private static final Duration PAUSE = Duration.ofMillis(50);

  private final RulesStore store;
  private final MemberQueries members;
  private final @Nullable String fallback;

  /** When to ask the members. It is null until Redis answers, and again after a failure. */
  private @Nullable Long askAt;

  /** Why it is not yet known what the fleet's rules are. */
  private String doubt = "";

  /**
   * @param fallback the name of the file whose rules the store begins with, if any
   */
  FleetRulesWait(RulesStore store, MemberQueries members, @Nullable String fallback) {
    this.store = store;
    this.members = members;
    this.fallback = fallback;
  }

  /**
   * Returns once the store has the rules to start with.
   *
   * @param askedAt when the application asked for its connection, as from {@link System#nanoTime}
   */
  void await(long askedAt) throws InvalidRulesException, SQLException {
    while (!fetch()) {
      if (System.nanoTime() - askedAt >= timeout.toNanos()) {
        giveUp();
        return;
      }
      pause();
    }
    if (store.version() == SharedRules.NONE) {
      Log.write(
          Level.WARNING,
          "The fleet has no rules yet. Until they are pushed, "
              + (fallback == null ? "nothing is limited" : "this JVM uses " + fallback));
    }
  }

  /** Returns whether the store has the fleet's rules, or it is certain that there are none. */
  private boolean fetch() throws InvalidRulesException {
    try {
      store.fetch();
      if (store.version() != SharedRules.NONE) {
        return true;
      }
      if (askAt == null) {
        askAt = System.nanoTime() + REJOIN_TIME.toNanos();
        doubt = "Redis has only just answered, and has none";
      }
      if (System.nanoTime() - askAt < 0) {
        return false;
      }
      doubt = askMembers().orElse("");
      askAt = System.nanoTime() + REJOIN_TIME.toNanos();
      store.fetch();
      return doubt.isEmpty() || store.version() != SharedRules.NONE;
    } catch (IOException e) {
      askAt = null;
      doubt = String.valueOf(e.getMessage());
      return false;
    }
  }

  /** A member that has rules puts them back into Redis before it answers. */
  private Optional<String> askMembers() {
    FleetView<RulesInForce> answers = members.ask(RulesInForce.QUESTION, "");
    if (answers.rows().stream().anyMatch(rules -> rules.version() != SharedRules.NONE)) {
      return Optional.of("A member has rules, but has not put them back into Redis");
    }
    return answers.warnings().stream()
        .findFirst()
        .map(warning -> "Redis has none, but a member may have. " + warning);
  }

  private void giveUp() throws SQLException {
    String problem =
        "The fleet's rules have not come within " + timeout.toSeconds() + " s. " + doubt + ". ";
    if (fallback == null) {
      throw new SQLTransientConnectionException(
          problem + "To start without them, name a rules file in " + Settings.FALLBACK_RULES,
          "08001");
    }
    Log.write(Level.WARNING, problem + "Until they come, this JVM uses " + fallback);
  }

  private static void pause() throws SQLException {
    try {
      TimeUnit.NANOSECONDS.sleep(PAUSE.toNanos());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SQLTransientConnectionException(
          "Interrupted while waiting for the fleet's rules", "08001", e);
    }
  }
}
