package dev.jdbcgovernor.internal.rules;

import java.util.Optional;
import org.snakeyaml.engine.v2.exceptions.Mark;

/** Carries a problem through the builders' callbacks to {@link RulesFile}, which names the file. */
final class ProblemAtLine extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int line;

  ProblemAtLine(int line, String problem) {
    super(problem);
    this.line = line;
  }

  ProblemAtLine(Optional<Mark> mark, String problem) {
    this(lineOf(mark), problem);
  }

  static int lineOf(Optional<Mark> mark) {
    return mark.map(Mark::getLine).orElse(0) + 1;
  }

  int line() {
    return line;
  }
}
