package dev.jdbcgovernor.internal.rules.store;

import static dev.jdbcgovernor.internal.fleet.SharedRules.NONE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jdbcgovernor.internal.fleet.Peers;
import dev.jdbcgovernor.internal.fleet.Replies;
import dev.jdbcgovernor.internal.fleet.SharedRules;
import dev.jdbcgovernor.internal.fleet.SharedRules.Stored;
import dev.jdbcgovernor.internal.rules.InvalidRulesException;
import dev.jdbcgovernor.internal.rules.store.InvalidEditException.Kind;
import dev.jdbcgovernor.internal.rules.store.RulesStore.Change;
import dev.jdbcgovernor.rules.Rules;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Rules that a fleet keeps in Redis.
 *
 * <p>The later version always wins, whichever side has it: a member takes a later one from Redis,
 * and puts its own back where Redis has an earlier one or none. An edit replaces the version that
 * it was made on, or is made again.
 */
final class FleetStorage implements Storage {
  private static final long POLL_NANOS = Duration.ofSeconds(1).toNanos();
  private static final Duration CONFLICT_TIMEOUT = Duration.ofSeconds(10);

  /** First rules would replace those that the members are about to put back, so an edit waits. */
  private static final Duration REFILL_TIMEOUT = Duration.ofSeconds(3);

  private static final Duration PAUSE = Duration.ofMillis(20);

  private record State(long version, RulesContent content) {}

  private final Supplier<@Nullable Peers> fleet;
  private volatile State state;

  /** The latest version that was fetched. If it is above the one in force, it was not valid. */
  private long fetched = NONE;

  private @Nullable InvalidRulesException unreadable;
  private long polledAt = System.nanoTime();
  private long versionAtLastPoll = NONE;

  /**
   * @param initial is in force until the fleet's rules come, and is never put into Redis as it is
   */
  FleetStorage(Supplier<@Nullable Peers> fleet, RulesContent initial) {
    this.fleet = fleet;
    this.state = new State(NONE, initial);
  }

  @Override
  public Rules rules() {
    return state.content().rules();
  }

  @Override
  public long version() {
    return state.version();
  }

  /**
   * Finds a new version whose announcement was lost. The version is applied only once two polls
   * have seen it, because the JVM that wrote it may first have to cancel waiting statements.
   */
  @Override
  public Optional<Rules> poll(long nowNanos) throws InvalidRulesException {
    if (nowNanos - polledAt < POLL_NANOS) {
      return Optional.empty();
    }
    polledAt = nowNanos;
    try {
      long stored = Replies.await(shared().read(Long.MAX_VALUE)).version();
      boolean settled = versionAtLastPoll > fetched || fetched == NONE;
      versionAtLastPoll = stored;
      if (stored < version() || (stored > fetched && settled)) {
        synchronize();
        requireReadable();
        return Optional.of(rules());
      }
    } catch (IOException unreachable) {
      // The last rules stay in force, and the fleet has already reported the failure.
    }
    return Optional.empty();
  }

  @Override
  public void reload() throws InvalidRulesException {
    try {
      synchronize();
    } catch (IOException unreachable) {
      // The last rules stay in force.
    }
    requireReadable();
  }

  @Override
  public void fetch() throws IOException, InvalidRulesException {
    synchronize();
    requireReadable();
  }

  @Override
  public Change apply(List<RulesEdit> edits, Instant now) throws InvalidEditException {
    long start = System.nanoTime();
    try {
      awaitRefill();
      while (true) {
        requireReadable();
        RulesContent edited = state.content().edited(edits, now);
        long version = replace(edited);
        if (version != NONE) {
          fetched = version;
          state = new State(version, edited);
          return new Change(edited.rules(), null, version);
        }
        if (System.nanoTime() - start > CONFLICT_TIMEOUT.toNanos() || !pause()) {
          throw unchanged("others keep changing them");
        }
        synchronize();
      }
    } catch (IOException | InvalidRulesException e) {
      throw unchanged(e.getMessage());
    }
  }

  private long replace(RulesContent edited) throws InvalidEditException {
    try {
      return Replies.await(shared().replace(version(), new String(edited.bytes(), UTF_8)));
    } catch (IOException e) {
      throw new InvalidEditException(
          Kind.STORE, "the rules of the fleet may or may not have changed: " + e.getMessage());
    }
  }

  /**
   * Without this wait, a new member would mistake a Redis that lost its data for a fleet that has
   * no rules yet.
   */
  private void awaitRefill() throws IOException {
    long start = System.nanoTime();
    do {
      synchronize();
    } while (fetched == NONE && System.nanoTime() - start < REFILL_TIMEOUT.toNanos() && pause());
  }

  private void synchronize() throws IOException {
    State own = state;
    Stored stored = Replies.await(shared().read(own.version()));
    if (stored.version() <= own.version()) {
      fetched = own.version();
      unreadable = null;
      if (stored.version() < own.version()) {
        String text = new String(own.content().bytes(), UTF_8);
        Replies.await(shared().restore(new Stored(own.version(), text)));
      }
    } else if (stored.version() != fetched) {
      fetched = stored.version();
      try {
        String location = "version " + fetched + " of the fleet's rules";
        state = new State(fetched, RulesContent.parse(location, stored.text().getBytes(UTF_8)));
        unreadable = null;
      } catch (InvalidRulesException e) {
        unreadable = e;
      }
    }
  }

  private void requireReadable() throws InvalidRulesException {
    if (unreadable != null) {
      throw unreadable;
    }
  }

  private SharedRules shared() throws IOException {
    Peers peers = fleet.get();
    if (peers == null) {
      throw new IOException("this JVM has left the fleet");
    }
    return peers.rules();
  }

  /**
   * Sleeps for a random time, so that competing writers do not retry together. Returns false if
   * interrupted.
   */
  private static boolean pause() {
    try {
      TimeUnit.NANOSECONDS.sleep(ThreadLocalRandom.current().nextLong(2 * PAUSE.toNanos()));
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private static InvalidEditException unchanged(@Nullable String cause) {
    return new InvalidEditException(
        Kind.STORE, "the rules of the fleet have not changed: " + cause);
  }
}
