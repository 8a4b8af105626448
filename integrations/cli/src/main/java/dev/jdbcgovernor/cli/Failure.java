package dev.jdbcgovernor.cli;

/** Ends a command with a message for its user, and no stack trace. */
final class Failure extends Exception {
  private static final long serialVersionUID = 1L;

  Failure(String message) {
    super(message);
  }
}
