package dev.jdbcgovernor.internal.replay;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.sql.Savepoint;
import org.jspecify.annotations.Nullable;

/** A savepoint that is set when the connection is borrowed. */
final class DeferredSavepoint implements Savepoint, StandIn {
  private final DeferredConnection link;
  private @Nullable Savepoint real;

  DeferredSavepoint(DeferredConnection link) {
    this.link = link;
  }

  void standFor(@Nullable Object savepoint) {
    real = (Savepoint) savepoint;
  }

  @Override
  public Savepoint real() throws SQLException {
    link.connect();
    return requireNonNull(real);
  }

  @Override
  public int getSavepointId() throws SQLException {
    return real().getSavepointId();
  }

  @Override
  public String getSavepointName() throws SQLException {
    return real().getSavepointName();
  }
}
