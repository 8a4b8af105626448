package dev.jdbcgovernor.internal.execution;

import dev.jdbcgovernor.internal.util.SqlSupplier;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A statement's way to the second endpoint. */
public interface OffloadRoute {

  /** What became of an execution that was offered to it. */
  sealed interface Result<T extends @Nullable Object> {}

  /** It ran there. */
  record Moved<T extends @Nullable Object>(T value) implements Result<T> {}

  /** It did not, and goes on its usual way. */
  record Stayed<T extends @Nullable Object>() implements Result<T> {}

  /** The rules changed while it waited. */
  record Reclassified<T extends @Nullable Object>() implements Result<T> {}

  <T extends @Nullable Object> Result<T> offer(Execution run, SqlSupplier<T> call)
      throws SQLException;

  /** The application has closed the rows of the last execution. */
  void rowsClosed() throws SQLException;
}
