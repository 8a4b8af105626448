package dev.jdbcgovernor.internal.execution;

import dev.jdbcgovernor.internal.util.SqlSupplier;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A statement's way to the second endpoint. */
public interface OffloadRoute {
  /** What an execution returned on the second endpoint. */
  record Offloaded<T extends @Nullable Object>(T value) {}

  /** The route of a statement that can never leave its connection. */
  record Closed(String reason) implements OffloadRoute {
    @Override
    public <T extends @Nullable Object> @Nullable Offloaded<T> offer(
        Execution execution, SqlSupplier<T> call) {
      if (execution.plan().isServerless()) {
        execution.noteLocal(reason);
      }
      return null;
    }
  }

  /** Runs the call on the second endpoint, or returns null if it is to run locally. */
  <T extends @Nullable Object> @Nullable Offloaded<T> offer(
      Execution execution, SqlSupplier<T> call) throws SQLException;
}
