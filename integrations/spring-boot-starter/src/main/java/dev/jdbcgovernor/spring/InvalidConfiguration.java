package dev.jdbcgovernor.spring;

import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Settings or rules with which the application must not start. */
final class InvalidConfiguration extends RuntimeException {
  private static final long serialVersionUID = 1;

  InvalidConfiguration(String message) {
    super(message);
  }

  /** Shows the message in place of a stack trace. */
  static final class Analyzer extends AbstractFailureAnalyzer<InvalidConfiguration> {
    @Override
    protected FailureAnalysis analyze(Throwable failure, InvalidConfiguration cause) {
      return new FailureAnalysis(
          cause.getMessage(), "Correct the configuration of JDBC Governor.", cause);
    }
  }
}
