package dev.jdbcgovernor.internal.offload;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.sql.Array;
import java.sql.SQLException;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** What was set or made on the application's connection, and must go along with its statements. */
public final class OffloadSettings {
  private record NetworkTimeout(Executor executor, int milliseconds) {}

  private volatile @Nullable NetworkTimeout networkTimeout;
  private volatile @Nullable Integer holdability;
  private @Nullable Cache<Array, Array> portableArrays;

  OffloadSettings() {}

  public void networkTimeoutSet(Executor executor, int milliseconds) {
    networkTimeout = milliseconds == 0 ? null : new NetworkTimeout(executor, milliseconds);
  }

  public void holdabilitySet(int value) {
    holdability = value;
  }

  /** Notes a driver's array, and an equal one that can be made on any connection. */
  public synchronized void arrayMade(Array ofDriver, Array portable) {
    if (portableArrays == null) {
      portableArrays = Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();
    }
    portableArrays.put(ofDriver, portable);
  }

  /** A setter's arguments, with a driver's array exchanged where it was made here. */
  @Nullable Object[] portable(@Nullable Object[] arguments) {
    Array portable = arguments.length > 1 && arguments[1] instanceof Array a ? portable(a) : null;
    if (portable == null) {
      return arguments;
    }
    @Nullable Object[] exchanged = arguments.clone();
    exchanged[1] = portable;
    return exchanged;
  }

  private synchronized @Nullable Array portable(Array ofDriver) {
    return portableArrays == null ? null : portableArrays.getIfPresent(ofDriver);
  }

  void unpackOn(OffloadConnection seat) throws SQLException {
    NetworkTimeout timeout = networkTimeout;
    if (timeout != null) {
      seat.connection.setNetworkTimeout(timeout.executor(), timeout.milliseconds());
    }
    Integer wanted = holdability;
    if (wanted != null) {
      seat.setHoldability(wanted);
    }
  }
}
