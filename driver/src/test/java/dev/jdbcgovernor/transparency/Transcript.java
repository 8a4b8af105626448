package dev.jdbcgovernor.transparency;

import java.util.ArrayList;
import java.util.List;

/** What one run noted, in order. */
final class Transcript {
  private record Line(String text, boolean isStage) {}

  private final List<Line> lines = new ArrayList<>();

  void add(String label, String value) {
    lines.add(new Line(label + " -> " + value, false));
  }

  void addStage(String stage) {
    lines.add(new Line("reached: " + stage, true));
  }

  List<String> lines(boolean withoutStages) {
    return lines.stream()
        .filter(line -> !(withoutStages && line.isStage()))
        .map(Line::text)
        .toList();
  }
}
