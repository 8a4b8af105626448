package dev.jdbcgovernor.internal.rules.store;

import dev.jdbcgovernor.internal.fleet.Peers;
import dev.jdbcgovernor.internal.fleet.SharedRules;
import dev.jdbcgovernor.internal.rules.InvalidRulesException;
import dev.jdbcgovernor.internal.rules.RulesFile;
import dev.jdbcgovernor.rules.Rules;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The rules in force, kept in step with their file if they have one. Thread-safe.
 *
 * <p>When threads race, what {@link #apply} or {@link #poll} returns may already be out of date.
 * {@link #rules} never is, and never waits.
 */
public final class RulesStore {
  private static final Duration LOCK_TIMEOUT = Duration.ofSeconds(10);

  /**
   * The outcome of edits.
   *
   * @param rules with the edits, and with whatever else was new in the file
   * @param notStored null if the file has the edits, or else why they apply in memory only
   * @param version as {@link #version} gives it
   */
  public record Change(Rules rules, @Nullable String notStored, long version) {
    Change(Rules rules, @Nullable String notStored) {
      this(rules, notStored, SharedRules.NONE);
    }
  }

  private final ReentrantLock lock = new ReentrantLock();
  private final Storage storage;
  private volatile @Nullable String problem;

  private RulesStore(Storage storage) {
    this.storage = storage;
  }

  /** Returns a store without a file. */
  public static RulesStore inMemory(Rules initial) {
    return new RulesStore(new MemoryStorage(initial, "there is no rules file"));
  }

  /**
   * Reads a rules file.
   *
   * @param location a path, or {@code classpath:} and a resource, which is read only this once
   */
  public static RulesStore open(String location, ClassLoader loader) throws InvalidRulesException {
    return new RulesStore(
        RulesFile.isOnClassPath(location)
            ? new MemoryStorage(
                RulesFile.read(location, loader),
                "the rules file " + location + " is on the class path")
            : new FileStorage(location, LOCK_TIMEOUT));
  }

  /**
   * Returns a store for a fleet's rules, which has not yet {@linkplain #fetch fetched} them.
   *
   * @param initial is in force until they come
   */
  public static RulesStore inFleet(Supplier<@Nullable Peers> fleet, RulesContent initial) {
    return new RulesStore(new FleetStorage(fleet, initial));
  }

  /** Returns the version of a fleet's rules, or {@link SharedRules#NONE} for any others. */
  public long version() {
    return storage.version();
  }

  /** Returns the rules in force. */
  public Rules rules() {
    return storage.rules();
  }

  /** Returns why the content that was read last cannot be used, or null if it is in force. */
  public @Nullable String problem() {
    return problem;
  }

  /** Makes all the edits, in order, or none. Blocks that have ended are dropped on the way. */
  public Change apply(List<RulesEdit> edits) throws InvalidEditException {
    lock.lock();
    try {
      Change change = storage.apply(edits, Instant.now());
      if (problem != null) {
        recheck();
      }
      return change;
    } finally {
      lock.unlock();
    }
  }

  /**
   * Looks at the file, and returns the rules if new content has now been unchanged for 500 ms. The
   * store's own writes are not new. Does nothing while another thread is using the file.
   *
   * @param nowNanos as from {@link System#nanoTime}
   * @throws InvalidRulesException once for each content that is broken, empty or missing; the last
   *     good rules stay in force
   */
  public Optional<Rules> poll(long nowNanos) throws InvalidRulesException {
    if (!lock.tryLock()) {
      return Optional.empty();
    }
    try {
      Optional<Rules> changed = storage.poll(nowNanos);
      if (changed.isPresent()) {
        problem = null;
      }
      return changed;
    } catch (InvalidRulesException e) {
      problem = e.getMessage();
      throw e;
    } finally {
      lock.unlock();
    }
  }

  /**
   * Reads the file at once. Edits that apply in memory only stay if its content is unchanged.
   *
   * @throws InvalidRulesException each time while it is broken; the last good rules stay in force
   */
  public void reload() throws InvalidRulesException {
    lock.lock();
    try {
      storage.reload();
      problem = null;
    } catch (InvalidRulesException e) {
      problem = e.getMessage();
      throw e;
    } finally {
      lock.unlock();
    }
  }

  /**
   * As {@link #reload}, but fails if a fleet's Redis cannot be used. The message is safe to show.
   */
  public void fetch() throws IOException, InvalidRulesException {
    lock.lock();
    try {
      storage.fetch();
    } finally {
      lock.unlock();
    }
  }

  /** An edit may have taken in repaired content, which no later poll would find to be new. */
  private void recheck() {
    try {
      reload();
    } catch (InvalidRulesException stillBroken) {
      // The problem is recorded, and the edit's own warning names it.
    }
  }
}
