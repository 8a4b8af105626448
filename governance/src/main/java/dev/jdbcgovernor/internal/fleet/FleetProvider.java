package dev.jdbcgovernor.internal.fleet;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.function.BiConsumer;

/** Found through {@link java.util.ServiceLoader}. */
public interface FleetProvider {

  /**
   * Makes a member that has not yet {@linkplain Fleet#start started}.
   *
   * @throws IllegalArgumentException if the URI cannot be used; the message repeats no part of it
   */
  Fleet create(FleetAddress address, BiConsumer<Level, String> log);

  /**
   * Connects as an operator, who is not a member. No message repeats a password.
   *
   * @throws IllegalArgumentException if the URI cannot be used
   */
  Peers connectAsOperator(FleetAddress address, BiConsumer<Level, String> log) throws IOException;
}
