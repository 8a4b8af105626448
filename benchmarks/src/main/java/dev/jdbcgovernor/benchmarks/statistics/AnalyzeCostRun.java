package dev.jdbcgovernor.benchmarks.statistics;

import dev.jdbcgovernor.benchmarks.LoadRun;
import dev.jdbcgovernor.benchmarks.Options;
import java.time.Duration;
import java.util.List;
import java.util.StringJoiner;

/** Is the automatic ANALYZE as light as it should be? Three measurements, each with a table. */
public final class AnalyzeCostRun implements LoadRun {
  private record Part(String name, LoadRun run) {}

  private final List<Part> parts;

  public AnalyzeCostRun(Options options) {
    Duration length = Duration.ofSeconds(options.number("seconds", 20, 1));
    List<Part> all =
        List.of(
            new Part("wide", new WideTableCost(options.number("rounds", 3, 1))),
            new Part("oltp", new OltpCost(length)),
            new Part("bulk", new BulkLoopCost(length)));
    parts = options.only(all, Part::name);
  }

  @Override
  public String measure() throws Exception {
    StringJoiner markdown = new StringJoiner("\n");
    for (Part part : parts) {
      System.err.println("Measuring: " + part.name());
      markdown.add(part.run().measure());
    }
    return markdown.toString();
  }
}
