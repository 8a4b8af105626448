package dev.jdbcgovernor.internal.execution;

import dev.jdbcgovernor.internal.runtime.History;
import dev.jdbcgovernor.internal.util.Log;
import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the views and the query log say of an execution. Most executions never need it. */
final class ExecutionNotes {
  private final long id = History.nextQueryId();
  private volatile boolean offloaded;
  private volatile @Nullable String whyLocal;
  private volatile @Nullable String refusal;

  long id() {
    return id;
  }

  void placed(@Nullable String reasonToRunLocally) {
    offloaded = reasonToRunLocally == null;
    whyLocal = reasonToRunLocally;
  }

  boolean isOffloaded() {
    return offloaded;
  }

  @Nullable String whyLocal() {
    return whyLocal;
  }

  void refused(SQLException ours) {
    refusal = "SQLState " + ours.getSQLState() + ": " + ours.getMessage();
  }

  /** Only our own messages are shown, because a database's message can hold values. */
  String describe(Throwable failure) {
    return Objects.requireNonNullElse(refusal, Log.codeOf(failure));
  }
}
