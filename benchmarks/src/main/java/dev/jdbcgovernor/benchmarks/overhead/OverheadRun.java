package dev.jdbcgovernor.benchmarks.overhead;

import dev.jdbcgovernor.benchmarks.LoadRun;
import dev.jdbcgovernor.benchmarks.Options;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.TestDatabase;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Does the governor cost less than the wrappers that only watch? */
public final class OverheadRun implements LoadRun {
  private static final String CONDITIONS =
      """
      The governor has default settings and %d classifiers, of which one of the last two tried sends the statement
      to a limited queue. It is reached by the URL prefix, and with borrow and return by the wrapped pool.
      Each JMH fork alternates short slices of one contender and its baseline: the bare driver, a fair
      Semaphore around it, or 10 classifiers. Figures are medians over such pairs from %d rounds, ± the
      median's 95%% confidence interval, which leaves out how JVMs differ from each other.
      """;

  private final int rounds;
  private final List<Case> cases;
  private final List<Contender> contenders;
  private final List<String> jvmArgs;
  private final Forks forks;
  private final String chart;

  public OverheadRun(Options options) {
    rounds = options.number("rounds", 2, 1);
    List<Workload> workloads = options.anyOf("only", List.of(Workload.values()), Workload::key);
    List<Target.Kind> kinds = options.anyOf("on", List.of(Target.Kind.values()), Enum::name);
    contenders = options.anyOf("contenders", Contender.WRAPPERS, contender -> contender.label);
    cases =
        Case.ALL.stream()
            .filter(row -> workloads.contains(row.workload()) && kinds.contains(row.kind()))
            .filter(row -> contenders.stream().anyMatch(each -> row.roundsOf(each, rounds) > 0))
            .toList();
    if (cases.isEmpty()) {
      throw new IllegalArgumentException("No row has this workload, driver and contender.");
    }
    jvmArgs =
        Stream.of(options.text("jvm-args", "").split("\\s+"))
            .filter(arg -> !arg.isEmpty())
            .toList();
    forks = new Forks(jvmArgs, options.number("length-percent", 100, 1));
    chart = options.text("chart", "");
  }

  @Override
  public String measure() throws Exception {
    boolean needsServer = cases.stream().anyMatch(row -> row.kind() == Target.Kind.POSTGRESQL);
    Map<Case, Map<Contender, Pairs>> results = new LinkedHashMap<>();
    try (TestDatabase db = needsServer ? Engine.POSTGRESQL.create() : null) {
      Target server = db == null ? Target.NONE : Target.of(db);
      for (int round = 0; round < rounds; round++) {
        for (Case row : cases) {
          System.err.printf(
              "Round %d of %d: %s, %s%n", round + 1, rounds, row.label(), row.kind().label);
          measure(
              row,
              round,
              server,
              results.computeIfAbsent(row, unused -> new EnumMap<>(Contender.class)));
        }
      }
    }
    if (cases.stream().anyMatch(Case::isPerStatement)) {
      Path file = chart.isEmpty() ? besideOurJar("overhead.svg") : Path.of(chart).toAbsolutePath();
      try {
        Files.writeString(file, Chart.of(results));
        System.err.println("The chart is in " + file);
      } catch (IOException e) {
        System.err.println("Could not write the chart: " + e);
      }
    }
    return Report.of(results, contenders) + "\n" + CONDITIONS.formatted(Duel.CLASSIFIERS, rounds);
  }

  private void measure(Case row, int round, Target server, Map<Contender, Pairs> sides)
      throws IOException, InterruptedException {
    List<Contender> order = new ArrayList<>(contenders);
    order.removeIf(contender -> round >= row.roundsOf(contender, rounds));
    order.forEach(contender -> sides.putIfAbsent(contender, new Pairs()));
    if (row.workload() == Workload.FIRST) {
      FirstStatement.measure(row, server, jvmArgs, sides);
      return;
    }
    if (round % 2 == 1) {
      Collections.reverse(order);
    }
    for (Contender contender : order) {
      forks.run(row, contender, server, Objects.requireNonNull(sides.get(contender)));
    }
  }

  private static Path besideOurJar(String name) throws URISyntaxException {
    return Path.of(OverheadRun.class.getProtectionDomain().getCodeSource().getLocation().toURI())
        .resolveSibling(name);
  }
}
