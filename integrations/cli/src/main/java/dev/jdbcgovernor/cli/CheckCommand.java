package dev.jdbcgovernor.cli;

import dev.jdbcgovernor.rules.QueueRules;
import dev.jdbcgovernor.rules.RulesDocument;
import dev.jdbcgovernor.rules.RulesException;
import dev.jdbcgovernor.rules.RulesProblem;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "check",
    description = {
      "Checks rules files as a connection would.",
      "Warns of classifiers that can never match, and of limited queues with no size."
    })
final class CheckCommand implements Callable<Integer> {
  record Report(
      String file,
      int queues,
      int classifiers,
      List<RulesProblem> errors,
      List<RulesProblem> warnings) {}

  @Parameters(paramLabel = "FILE", arity = "1..*", description = "A rules file.")
  private List<Path> files = List.of();

  @Option(names = "--strict", description = "Fail on a warning too.")
  private boolean strict;

  @Mixin private Output output = new Output();

  @Override
  public Integer call() {
    List<Report> reports = files.stream().map(CheckCommand::check).toList();
    if (output.isJson()) {
      output.json(reports);
    } else {
      reports.forEach(this::print);
    }
    return reports.stream().allMatch(this::passes) ? Main.DONE : Main.FAILED;
  }

  private boolean passes(Report report) {
    return report.errors().isEmpty() && (!strict || report.warnings().isEmpty());
  }

  private static Report check(Path file) {
    try {
      RulesDocument document = RulesDocument.read(file);
      List<QueueRules> queues =
          document.rules().warehouses().values().stream()
              .flatMap(warehouse -> warehouse.queues().values().stream())
              .toList();
      int classifiers = queues.stream().mapToInt(queue -> queue.classifiers().size()).sum();
      return new Report(
          file.toString(), queues.size(), classifiers, List.of(), document.warnings());
    } catch (RulesException e) {
      return new Report(file.toString(), 0, 0, List.of(e.problem()), List.of());
    }
  }

  private void print(Report report) {
    report.errors().forEach(error -> output.note(Output.describe("error", error)));
    report.warnings().forEach(warning -> output.note(Output.describe("warning", warning)));
    if (report.errors().isEmpty()) {
      output.line(
          "%s: valid, with %s, %s and %s"
              .formatted(
                  report.file(),
                  Output.count(report.queues(), "queue"),
                  Output.count(report.classifiers(), "classifier"),
                  Output.count(report.warnings().size(), "warning")));
    }
  }
}
