package dev.jdbcgovernor.benchmarks.policies;

import static dev.jdbcgovernor.benchmarks.MarkdownTable.decimal;

import dev.jdbcgovernor.benchmarks.LoadRun;
import dev.jdbcgovernor.benchmarks.MarkdownTable;
import dev.jdbcgovernor.benchmarks.Route;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.util.ArrayList;
import java.util.List;

/** The heap while every policy sees nothing but new tags, or new digests. */
final class ManyKeys implements LoadRun {
  private static final int[] MARKS = {100_000, 500_000, 1_000_000};
  private static final String RULES =
      "default_queue: {max_concurrency: auto, fair_by: '%s', max_concurrency_per_key: 2, max_rate_per_second: 1000000, execution_timeout_ms: 60000,"
          + " big_query_queue: slow}, slow: {max_concurrency: 1, classifiers: {vip: {tag: tenant=7*7}}}";

  @Override
  public String measure() throws Exception {
    MarkdownTable table =
        new MarkdownTable(
            1, "Distinct", "Heap at the start", "After 100,000", "500,000", "1,000,000");
    run("Tags", "tag:tenant", Bench.LOOKUP + " /*tenant='%d'*/", table);
    // Not by a column's label, every one of which pgjdbc keeps.
    run("Digests", "digest", "SELECT name FROM customers c%d WHERE id = 42", table);
    return table + "\nMegabytes in use after a full collection, with every policy on.\n";
  }

  private static void run(String name, String fairBy, String sql, MarkdownTable table)
      throws Exception {
    try (Bench bench = new Bench(Route.WRAPPED_POOL, 2, RULES.formatted(fairBy))) {
      List<String> row = new ArrayList<>(List.of(name, heap()));
      int next = 0;
      for (int mark : MARKS) {
        while (next < mark) {
          bench.query(sql.formatted(next++));
        }
        row.add(heap());
      }
      table.row(row.toArray());
    }
  }

  private static String heap() {
    MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
    memory.gc();
    return decimal(memory.getHeapMemoryUsage().getUsed() / 1e6, 0);
  }
}
