package dev.jdbcgovernor.benchmarks.policies;

import dev.jdbcgovernor.benchmarks.LoadRun;
import dev.jdbcgovernor.benchmarks.Options;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Do the queue policies do under load what their recipes say? */
public final class PoliciesRun implements LoadRun {
  private record Part(String name, LoadRun run) {}

  private final List<Part> parts;

  public PoliciesRun(Options options) {
    Duration length = Duration.ofSeconds(options.number("seconds", 10, 2));
    parts =
        options.only(
            List.of(
                new Part("fairness", new Fairness(length)),
                new Part("big queries", new BigQueryFlood(length)),
                new Part("auto", new AutoLimit(length)),
                new Part("observe, rate and timeout", new Restraints(length)),
                new Part("memory", new ManyKeys())),
            Part::name);
  }

  @Override
  public String measure() throws Exception {
    List<String> results = new ArrayList<>();
    for (Part part : parts) {
      System.err.println(part.name());
      results.add(part.run().measure());
    }
    return String.join("\n", results);
  }
}
