package dev.jdbcgovernor.benchmarks.overhead;

import static dev.jdbcgovernor.benchmarks.MarkdownTable.decimal;

import java.util.List;
import java.util.Map;

/** Bars of the time that each wrapper adds to one statement: a panel for each row. */
final class Chart {
  private static final int PANEL_WIDTH = 450;
  private static final int LABEL_WIDTH = 130;
  private static final int LONGEST_BAR = 180;
  private static final int BAR_PITCH = 22;
  private static final int TOP = 64;
  private static final int MARGIN = 16;

  private final StringBuilder svg = new StringBuilder();

  private Chart() {}

  static String of(Map<Case, Map<Contender, Pairs>> results) {
    List<Case> rows = results.keySet().stream().filter(Case::isPerStatement).toList();
    List<Target.Kind> across = rows.stream().map(Case::kind).distinct().toList();
    List<Workload> down = rows.stream().map(Case::workload).distinct().toList();
    int panelHeight =
        BAR_PITCH * (2 + results.values().stream().mapToInt(Map::size).max().orElse(0));
    Chart chart = new Chart();
    chart.text(
        MARGIN, 28, "font-size='17' font-weight='bold'", "What a wrapper adds to one statement");
    chart.text(MARGIN, 47, "fill='#57606a'", "Shorter is better. Each panel has its own scale.");
    results.forEach(
        (row, sides) -> {
          if (row.isPerStatement()) {
            chart.panel(
                row,
                sides,
                MARGIN + across.indexOf(row.kind()) * PANEL_WIDTH,
                TOP + down.indexOf(row.workload()) * panelHeight);
          }
        });
    return """
        <svg xmlns='http://www.w3.org/2000/svg' width='%1$s' height='%2$s' viewBox='0 0 %1$s %2$s' role='img'
             font-family='Helvetica, Arial, sans-serif' font-size='13' fill='#1f2328'>
        <title>What a wrapper adds to one statement</title>
        <rect width='100%%' height='100%%' fill='white'/>
        %3$s</svg>
        """
        .formatted(
            MARGIN + Math.max(1, across.size()) * PANEL_WIDTH,
            TOP + down.size() * panelHeight,
            chart.svg);
  }

  private void panel(Case row, Map<Contender, Pairs> sides, int x, int top) {
    text(x, top + 16, "font-weight='bold'", row.label() + " (" + row.kind().label + " driver)");
    double longest =
        sides.values().stream()
            .mapToDouble(pairs -> pairs.addedNanos.median())
            .reduce(1, Math::max);
    int y = top + 26;
    for (Map.Entry<Contender, Pairs> side : sides.entrySet()) {
      boolean ours = side.getKey() == Contender.GOVERNOR;
      double nanos = side.getValue().addedNanos.median();
      int length = (int) Math.max(1, Math.round(LONGEST_BAR * nanos / longest));
      String weight = ours ? " font-weight='bold'" : "";
      text(x + LABEL_WIDTH - 8, y + 13, "text-anchor='end'" + weight, side.getKey().label);
      svg.append(
          "<rect x='%s' y='%s' width='%s' height='16' fill='%s'/>\n"
              .formatted(x + LABEL_WIDTH, y, length, ours ? "#0969da" : "#afb8c1"));
      text(
          x + LABEL_WIDTH + length + 6,
          y + 13,
          "font-size='12'" + weight,
          decimal(nanos, 0) + " ns, " + decimal(side.getValue().addedBytes.median(), 0) + " B");
      y += BAR_PITCH;
    }
  }

  private void text(int x, int y, String attributes, String content) {
    svg.append("<text x='%s' y='%s' %s>%s</text>\n".formatted(x, y, attributes, content));
  }
}
