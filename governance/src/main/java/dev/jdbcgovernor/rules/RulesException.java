package dev.jdbcgovernor.rules;

/** Rules, or changes to them, that cannot be used. */
public class RulesException extends Exception {
  private static final long serialVersionUID = 1L;

  private final RulesProblem problem;

  /** Creates an exception whose message is the problem with its place. */
  public RulesException(RulesProblem problem) {
    super(problem.toString());
    this.problem = problem;
  }

  /** Returns the first problem that was found. */
  public RulesProblem problem() {
    return problem;
  }
}
