package dev.jdbcgovernor.cli;

import dev.jdbcgovernor.StatementExplanation;
import dev.jdbcgovernor.rules.ClassifierTrial;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Prints explanations for people.
 *
 * @param file where the statements came from, or null if they were typed
 */
record ExplanationText(Output output, @Nullable String file) {

  void print(List<StatementExplanation> explanations) {
    for (int i = 0; i < explanations.size(); i++) {
      if (i > 0) {
        output.line("");
      }
      print(explanations.get(i));
    }
  }

  private void print(StatementExplanation statement) {
    output.line((file == null ? "" : file + ":" + statement.line() + ": ") + statement.query());
    field(
        "queue",
        statement.queue()
            + (statement.classifier() == null
                ? ", as no classifier matches"
                : ", by classifier " + statement.classifier()));
    if (statement.blockedUntil() != null) {
      field("note", "it is refused: its digest is blocked until " + statement.blockedUntil());
    }
    if (statement.neverQueues()) {
      field("note", "a statement of this kind never waits in its queue");
    }
    if (!statement.parsed()) {
      field("note", "it could not be parsed, so its identifiers stand in for its tables");
    }
    field("command", String.join(", ", statement.commandTags()));
    field("digest", statement.digest());
    field("reads", String.join(", ", statement.readTables()));
    field("writes", String.join(", ", statement.writeTables()));
    field("predicates", String.join(", ", statement.predicateColumns()));
    boolean taken = false;
    for (ClassifierTrial trial : statement.classifiers()) {
      // After the winner, only one that would have matched too is of interest.
      if (trial.matches() || !taken) {
        print(trial, taken);
      }
      taken |= trial.matches();
    }
  }

  private void print(ClassifierTrial trial, boolean taken) {
    String verdict = taken ? "too late" : trial.matches() ? "match" : "no match";
    field(
        verdict,
        "%s (queue %s, priority %s)"
            .formatted(trial.classifier(), trial.queue(), trial.priority()));
    if (trial.conditions().isEmpty()) {
      field("", "  it has no condition");
    }
    for (ClassifierTrial.Check check : trial.conditions()) {
      if (!taken && check.holds() == trial.matches()) {
        field(
            "",
            "  %s wants %s; the statement has %s"
                .formatted(
                    check.condition().key(),
                    String.join(", ", check.wanted()),
                    check.actual().isEmpty() ? "none" : String.join(", ", check.actual())));
      }
    }
  }

  private void field(String name, String value) {
    if (!value.isEmpty()) {
      output.line("  %-11s %s".formatted(name, value));
    }
  }
}
