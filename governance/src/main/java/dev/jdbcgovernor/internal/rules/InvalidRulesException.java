package dev.jdbcgovernor.internal.rules;

/** A rules file that cannot be used. The message has the file, the line and the cause. */
public final class InvalidRulesException extends Exception {
  private static final long serialVersionUID = 1L;

  InvalidRulesException(String location, String problem) {
    super(location + ": " + problem);
  }

  InvalidRulesException(String location, String problem, Throwable cause) {
    super(location + ": " + problem, cause);
  }
}
