package dev.jdbcgovernor.rules;

import java.io.Serializable;

/**
 * An error or a warning, and its place.
 *
 * @param location the file, as it was named
 * @param line from 1; 0 if it is about the file as a whole
 * @param message the cause, and where there is one, the remedy
 */
public record RulesProblem(String location, int line, String message) implements Serializable {
  /** Returns the form that compilers use: {@code rules.yaml:7: unknown key ...}. */
  @Override
  public String toString() {
    return location + (line > 0 ? ":" + line : "") + ": " + message;
  }
}
