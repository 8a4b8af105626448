package dev.jdbcgovernor.internal.offload;

import java.sql.SQLException;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * What was set on the application's connection, and must go along with its offloaded statements.
 */
public final class OffloadSettings {
  private record NetworkTimeout(Executor executor, int milliseconds) {}

  private volatile @Nullable NetworkTimeout networkTimeout;
  private volatile @Nullable Integer holdability;

  OffloadSettings() {}

  public void networkTimeoutSet(Executor executor, int milliseconds) {
    networkTimeout = milliseconds == 0 ? null : new NetworkTimeout(executor, milliseconds);
  }

  public void holdabilitySet(int value) {
    holdability = value;
  }

  void applyTo(OffloadConnection remote) throws SQLException {
    NetworkTimeout timeout = networkTimeout;
    if (timeout != null) {
      remote.connection.setNetworkTimeout(timeout.executor(), timeout.milliseconds());
    }
    Integer wanted = holdability;
    if (wanted != null) {
      remote.setHoldability(wanted);
    }
  }
}
