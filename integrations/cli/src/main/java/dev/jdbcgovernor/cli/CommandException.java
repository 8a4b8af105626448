package dev.jdbcgovernor.cli;

/** Ends a command with a message for its user, and no stack trace. */
final class CommandException extends Exception {
  private static final long serialVersionUID = 1L;

  CommandException(String message) {
    super(message);
  }
}
