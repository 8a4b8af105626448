package dev.jdbcgovernor.internal.execution;

import dev.jdbcgovernor.internal.admission.PoolUsage;
import java.sql.SQLException;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** The pool that a session's connection comes from: above the URL prefix, or below the wrapper. */
public interface SessionPool {
  /** For a connection that no pool is known to own. */
  SessionPool NONE = () -> null;

  @Nullable PoolUsage usage();

  /** Whether the session ends when the application returns its connection to the pool. */
  default boolean seesReturns() {
    return false;
  }

  /** Whether a transaction may stay open when its connection is returned, as in a JTA pool. */
  default boolean mayCommitAfterReturn() {
    return false;
  }

  /** Whether the pool itself runs the present statement, to test or set up a connection. */
  default boolean isCaller() {
    return false;
  }

  /** Hears that the connection's network timeout is being set, with this executor. */
  default void networkTimeoutSet(@Nullable Executor executor) {}

  default boolean canGiveBack() {
    return false;
  }

  /** Returns the connection to the pool until {@link #borrowAgain}, and says whether it could. */
  default boolean giveBack() {
    return false;
  }

  /** Replaces a connection that was given back, and says whether there was one to replace. */
  default boolean borrowAgain() throws SQLException {
    return false;
  }

  /** From now on the session keeps its connection. */
  default void pin() throws SQLException {}
}
