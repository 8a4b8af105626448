package dev.jdbcgovernor.benchmarks.largesql;

import static java.util.stream.Collectors.joining;

import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Statements of a size or depth that defeats a parser which is handed them whole. */
enum LargeStatement {
  VALUES("10 MB of VALUES"),
  IN_LIST("100,000-item IN list"),
  ORS("5,000 ORs"),
  PARENTHESES("2,000 parentheses");

  private static final String COUNT = "SELECT count(*) FROM items WHERE ";
  private static final String NOTE = "x".repeat(90);

  private final String label;

  LargeStatement(String label) {
    this.label = label;
  }

  /** Each {@code firstId} gives other literals, and so a text that no cache has seen. */
  String sql(int firstId) {
    return switch (this) {
      case VALUES ->
          "INSERT INTO items VALUES "
              + repeat(firstId, 100_000, ", ", id -> "(" + id + ", '" + NOTE + "')");
      case IN_LIST -> COUNT + "id IN (" + repeat(firstId, 100_000, ", ", Integer::toString) + ")";
      case ORS -> COUNT + repeat(firstId, 5_000, " OR ", id -> "id = " + id);
      case PARENTHESES -> COUNT + "(".repeat(2_000) + "id = " + firstId + ")".repeat(2_000);
    };
  }

  @Override
  public String toString() {
    return label;
  }

  private static String repeat(int first, int times, String separator, IntFunction<String> item) {
    return IntStream.range(first, first + times).mapToObj(item).collect(joining(separator));
  }
}
