package dev.jdbcgovernor.internal.execution;

/** Takes a borrowed connection away from the application. */
public interface Revoker {
  /**
   * Returns false if the application has closed the connection first, or has given it back.
   *
   * @param why the message of the error that the application gets from now on
   */
  boolean revoke(String why);
}
