package dev.jdbcgovernor.demo;

/** A failure whose message is all that the user needs, and holds no password. */
final class DemoException extends Exception {
  private static final long serialVersionUID = 1L;

  DemoException(String message) {
    super(message);
  }
}
