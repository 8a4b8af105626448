package dev.jdbcgovernor.internal.runtime;

import dev.jdbcgovernor.FleetSnapshot;
import dev.jdbcgovernor.FleetSnapshot.State;
import dev.jdbcgovernor.internal.concurrent.Worker;
import dev.jdbcgovernor.internal.fleet.Fleet;
import dev.jdbcgovernor.internal.fleet.FleetAddress;
import dev.jdbcgovernor.internal.fleet.FleetProvider;
import dev.jdbcgovernor.internal.util.Log;
import dev.jdbcgovernor.internal.util.RecordCaches;
import dev.jdbcgovernor.internal.util.Reflection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One rules source's membership of its fleet, if it has one, for as long as it is in use. */
public final class FleetMembership {
  private static final Duration JOIN_PATIENCE = Duration.ofSeconds(5);

  /** An application without a pool must not join anew for each connection. */
  private static final Duration LINGER = Duration.ofSeconds(10);

  private final @Nullable FleetAddress address;
  private final Consumer<Fleet> setUp;
  private final ReentrantLock lock = new ReentrantLock();
  private volatile @Nullable Fleet fleet;
  private @Nullable Worker leaving;
  private int users;
  private long lastUse;

  /**
   * @param setUp gets each new member before it starts
   */
  FleetMembership(@Nullable FleetAddress address, Consumer<Fleet> setUp) {
    this.address = address;
    this.setUp = setUp;
  }

  /** Null without a fleet. After a time in which nothing used it, it is a new one. */
  public @Nullable Fleet fleet() {
    return fleet;
  }

  public FleetSnapshot snapshot() {
    Fleet current = fleet;
    return current == null
        ? new FleetSnapshot(State.NONE, "", List.of(), 0)
        : new FleetSnapshot(
            current.isJoined() ? State.JOINED : State.FALLBACK,
            current.self(),
            current.members(),
            current.fallbacks());
  }

  /** The first user waits a bounded time to join, and any others wait with it. */
  public void enter() throws SQLException {
    if (address == null) {
      return;
    }
    lock.lock();
    try {
      if (fleet == null) {
        Fleet created = create(address);
        setUp.accept(created);
        fleet = created;
        created.start(JOIN_PATIENCE);
      }
      users++;
    } finally {
      lock.unlock();
    }
  }

  /**
   * Follows each {@link #enter}.
   *
   * @param forGood whether the last user is unlikely to be followed by another
   */
  public void leave(boolean forGood) {
    if (address == null) {
      return;
    }
    lock.lock();
    try {
      lastUse = System.nanoTime();
      if (--users == 0 && forGood) {
        close();
      } else if (users == 0 && leaving == null) {
        leaving = Worker.forApplicationCode("jdbc-governor-fleet-leave");
        leaving.schedule(this::closeIfUnused, LINGER);
      }
    } finally {
      lock.unlock();
    }
  }

  private void closeIfUnused() {
    lock.lock();
    try {
      Duration left = LINGER.minusNanos(System.nanoTime() - lastUse);
      if (users > 0) {
        stopLeaving();
      } else if (left.isNegative()) {
        close();
        RecordCaches.clear();
      } else if (leaving != null) {
        leaving.schedule(this::closeIfUnused, left);
      }
    } finally {
      lock.unlock();
    }
  }

  private void close() {
    stopLeaving();
    Fleet ending = fleet;
    fleet = null;
    if (ending != null) {
      ending.close();
    }
  }

  private void stopLeaving() {
    if (leaving != null) {
      leaving.stop();
      leaving = null;
    }
  }

  private static Fleet create(FleetAddress address) throws SQLException {
    try {
      return provider().create(address, Log::write);
    } catch (IllegalArgumentException e) {
      throw Settings.invalid(Settings.FLEET + " " + e.getMessage());
    }
  }

  public static FleetProvider provider() throws SQLException {
    for (ClassLoader loader : Reflection.visibleLoaders()) {
      Optional<FleetProvider> found = ServiceLoader.load(FleetProvider.class, loader).findFirst();
      if (found.isPresent()) {
        return found.get();
      }
    }
    throw Settings.invalid(
        Settings.FLEET
            + " is set, but dev.jdbcgovernor:jdbc-governor-redis is not on the class path");
  }
}
