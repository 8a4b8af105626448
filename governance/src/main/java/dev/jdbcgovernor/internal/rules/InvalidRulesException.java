package dev.jdbcgovernor.internal.rules;

import dev.jdbcgovernor.rules.RulesException;
import dev.jdbcgovernor.rules.RulesProblem;

/** A rules file that cannot be used. The message has the file, the line and the cause. */
public final class InvalidRulesException extends RulesException {
  private static final long serialVersionUID = 1L;

  public InvalidRulesException(String location, String problem) {
    this(location, 0, problem);
  }

  InvalidRulesException(String location, int line, String problem) {
    super(new RulesProblem(location, line, problem));
  }

  InvalidRulesException(String location, String problem, Throwable cause) {
    this(location, problem);
    initCause(cause);
  }
}
