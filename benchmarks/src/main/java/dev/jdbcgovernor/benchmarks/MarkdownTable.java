package dev.jdbcgovernor.benchmarks;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.Locale;

/** A table with labels in its first columns and figures, aligned right, in the rest. */
public final class MarkdownTable {
  private final StringBuilder text = new StringBuilder();

  public MarkdownTable(int labelColumns, String... headings) {
    row((Object[]) headings);
    text.append("|---".repeat(labelColumns))
        .append("|--:".repeat(headings.length - labelColumns))
        .append("|\n");
  }

  public static String decimal(double value, int places) {
    return String.format(Locale.ROOT, "%,." + places + "f", value);
  }

  public void row(Object... cells) {
    text.append(Arrays.stream(cells).map(String::valueOf).collect(joining(" | ", "| ", " |\n")));
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
