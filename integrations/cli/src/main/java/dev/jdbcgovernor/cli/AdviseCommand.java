package dev.jdbcgovernor.cli;

import dev.jdbcgovernor.AdviceSnapshot;
import dev.jdbcgovernor.FleetOperator;
import dev.jdbcgovernor.FleetView;
import dev.jdbcgovernor.GovernorMXBean;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "advise",
    description = "Asks an application or a fleet which rules, indexes and settings would help.")
final class AdviseCommand implements Callable<Integer> {
  @Mixin private JvmOption jvm = new JvmOption();
  @Mixin private FleetOptions fleet = new FleetOptions();
  @Mixin private Output output = new Output();

  /**
   * @param from the members, or the JVM's sets of rules, that advise this action. The evidence is
   *     that of the first.
   */
  record Advice(String kind, String subject, String evidence, String action, List<String> from) {}

  @Override
  public Integer call() throws SQLException, CommandException {
    FleetView<AdviceSnapshot> answers =
        jvm.isGiven() ? jvm.ask(AdviseCommand::askEach) : askFleet();
    Map<List<String>, Advice> merged = new LinkedHashMap<>();
    answers
        .byMember()
        .forEach(
            (member, list) -> {
              for (AdviceSnapshot each : list) {
                var first =
                    new Advice(
                        each.kind(),
                        each.subject(),
                        each.evidence(),
                        each.action(),
                        new ArrayList<>());
                merged
                    .computeIfAbsent(List.of(each.subject(), each.action()), key -> first)
                    .from()
                    .add(member);
              }
            });
    if (output.isJson()) {
      output.json(Map.of("advice", merged.values(), "warnings", answers.warnings()));
      return Main.DONE;
    }
    answers.warnings().forEach(warning -> output.note("warning: " + warning));
    if (merged.isEmpty()) {
      output.line("There is no advice.");
    }
    for (Advice advice : merged.values()) {
      String from =
          answers.byMember().size() > 1 ? " (from " + String.join(", ", advice.from()) + ")" : "";
      output.line(advice.kind() + ": " + advice.subject() + from);
      output.line(advice.evidence());
      output.line("");
      advice.action().lines().forEach(output::line);
      output.line("");
    }
    return Main.DONE;
  }

  private FleetView<AdviceSnapshot> askFleet() throws SQLException, CommandException {
    try (FleetOperator operator = fleet.connect()) {
      FleetView<AdviceSnapshot> answers = operator.advice();
      if (answers.byMember().isEmpty()) {
        throw new CommandException(
            answers.warnings().isEmpty()
                ? "the fleet has no members"
                : String.join("; ", answers.warnings()));
      }
      return answers;
    }
  }

  private static FleetView<AdviceSnapshot> askEach(Map<String, GovernorMXBean> governors) {
    Map<String, List<AdviceSnapshot>> answers = new LinkedHashMap<>();
    governors.forEach((rules, governor) -> answers.put(rules, governor.advise()));
    return new FleetView<>(answers, List.of(), List.of());
  }
}
