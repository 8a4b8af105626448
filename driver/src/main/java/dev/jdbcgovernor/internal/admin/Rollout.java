package dev.jdbcgovernor.internal.admin;

import dev.jdbcgovernor.FleetView;
import dev.jdbcgovernor.internal.runtime.MemberQueries;
import dev.jdbcgovernor.internal.runtime.RulesInForce;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Tells the members of a fleet that its rules have changed. */
final class Rollout {
  private Rollout() {}

  /** Returns a line that says how many have applied the version, and then why others have not. */
  static List<String> announce(MemberQueries members, long version) {
    FleetView<RulesInForce> answers = members.ask(RulesInForce.QUESTION, "");
    Map<String, Set<String>> behind = new TreeMap<>();
    answers
        .byMember()
        .forEach(
            (member, rows) -> {
              if (rows.stream().noneMatch(rules -> rules.version() >= version)) {
                String problem = rows.stream().map(RulesInForce::problem).findAny().orElse("");
                behind
                    .computeIfAbsent(
                        problem.isEmpty() ? "it could not fetch them" : problem,
                        key -> new TreeSet<>())
                    .add(member);
              }
            });
    int answered = answers.byMember().size();
    List<String> lines = new ArrayList<>();
    lines.add(
        "%s of %s members applied version %s of the rules"
            .formatted(
                answered - behind.values().stream().mapToInt(Set::size).sum(),
                answered + answers.silent().size(),
                version));
    behind.forEach(
        (why, who) -> lines.add("Not applied by " + MemberQueries.listed(who) + ": " + why));
    lines.addAll(answers.warnings());
    return lines;
  }
}
