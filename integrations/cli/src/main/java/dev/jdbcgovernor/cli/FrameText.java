package dev.jdbcgovernor.cli;

import dev.jdbcgovernor.StatementSnapshot;
import dev.jdbcgovernor.rules.Rules;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** Lays a frame out as lines, with what an operator needs most at the top. */
final class FrameText {
  private static final int MAX_QUERY_LENGTH = 200;
  private static final int MAX_CALLER_LENGTH = 32;

  private final List<String> lines = new ArrayList<>();

  private FrameText() {}

  /** The lines are safe to print. */
  static List<String> of(FleetFrame frame) {
    var text = new FrameText();
    text.lines.add(
        "%s  %s, %s running, %s waiting"
            .formatted(
                frame.time().truncatedTo(ChronoUnit.SECONDS),
                Output.count(frame.members().size(), "member"),
                frame.queues().stream().mapToLong(FleetFrame.Queue::running).sum(),
                frame.queues().stream().mapToLong(FleetFrame.Queue::waiting).sum()));
    frame.warnings().forEach(warning -> text.lines.add("warning: " + Output.printable(warning)));
    text.table(
        List.of("QUEUE", "RUNNING", "LIMIT", "WAITING", "SIZE", "OLDEST", "REFUSED"),
        frame.queues(),
        queue ->
            List.of(
                nameOf(queue.warehouse(), queue.name()),
                queue.running(),
                queue.maxConcurrency().replace("-1", "none"),
                queue.waiting(),
                queue.maxQueueSize().replace("-1", "none"),
                queue.waiting() == 0 ? "" : time(queue.oldestWaitMs()),
                queue.refusals()));
    text.statements("WAITING", frame.waiting());
    text.statements("RUNNING", frame.running());
    text.table(
        List.of("MEMBER", "RUNNING", "WAITING"),
        frame.members(),
        member ->
            member.answered()
                ? List.of(member.name(), member.running(), member.waiting())
                : List.of(member.name(), "?", "?"));
    return text.lines;
  }

  private void statements(String state, List<FleetFrame.Statement> rows) {
    table(
        List.of(state, "QUERY_ID", "QUEUE", "MEMBER", "USER", "CALLER", "QUERY"),
        rows,
        row -> {
          StatementSnapshot statement = row.statement();
          return List.of(
              time(statement.durationMs() - (row.waits() ? 0 : statement.queueTimeMs())),
              statement.queryId(),
              nameOf(statement.warehouse(), statement.queue()),
              row.member(),
              statement.user(),
              cut(statement.caller(), MAX_CALLER_LENGTH),
              cut(statement.query(), MAX_QUERY_LENGTH));
        });
  }

  private <T> void table(List<String> heading, List<T> items, Function<T, List<Object>> cells) {
    if (items.isEmpty()) {
      return;
    }
    List<List<String>> rows = new ArrayList<>(List.of(heading));
    for (T item : items) {
      rows.add(cells.apply(item).stream().map(cell -> Output.printable(cell.toString())).toList());
    }
    int[] widths = new int[heading.size()];
    for (List<String> row : rows) {
      for (int i = 0; i < widths.length; i++) {
        widths[i] = Math.max(widths[i], row.get(i).length());
      }
    }
    lines.add("");
    for (List<String> row : rows) {
      var line = new StringBuilder();
      for (int i = 0; i < widths.length; i++) {
        line.append(row.get(i)).append(" ".repeat(widths[i] - row.get(i).length() + 2));
      }
      lines.add(line.toString().stripTrailing());
    }
  }

  private static String cut(String text, int length) {
    return text.length() > length ? text.substring(0, length) + "..." : text;
  }

  private static String nameOf(String warehouse, String queue) {
    return warehouse.equals(Rules.DEFAULT_WAREHOUSE) ? queue : warehouse + "." + queue;
  }

  private static String time(long millis) {
    return millis < 60_000
        ? String.format(Locale.ROOT, "%.1fs", millis / 1000.0)
        : String.format(Locale.ROOT, "%dm%02ds", millis / 60_000, millis / 1000 % 60);
  }
}
