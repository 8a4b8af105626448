package dev.jdbcgovernor.internal.admin;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.jdbcgovernor.internal.admin.ResultTable.Cell;
import dev.jdbcgovernor.internal.admin.ResultTable.Column;
import dev.jdbcgovernor.internal.execution.Session;
import dev.jdbcgovernor.internal.rules.Vocabulary;
import dev.jdbcgovernor.internal.runtime.MemberQueries;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What GOVERNOR SHOW lists: the everyday columns of a view. No database evaluates it. */
public enum Listing {
  QUEUES(
      "hologres.hg_query_queues",
      "query_queue_name mode running waiting current_limit max_queue_size queue_timeout_ms refusals would_have_waited would_have_been_refused warehouse_name"),
  ACTIVITY(
      "hg_stat_activity",
      "query_id status query_queue_name duration queue_time_ms caller usename digest query"),
  CONNECTIONS("governor.connections", "id pool caller state held_ms waited_ms thread_name query"),
  CALLERS(
      "governor.callers",
      "pool caller holding waiting borrows total_held_ms p50_ms p99_ms statements_per_borrow heavy"),
  DIGESTS("governor.digests", "digest calls failures total_time_ms p50_ms p99_ms query"),
  ADVICE("governor.advice", "kind subject evidence action");

  static final Vocabulary<String> NAMES =
      Vocabulary.of("word", Stream.of(values()).map(Listing::name).toList());

  private final String view;
  private final String columns;

  Listing(String view, String columns) {
    this.view = view;
    this.columns = columns;
  }

  CommandResult resultFor(Session asker) throws SQLException {
    SystemView.Rows rows = SystemView.named(view).rows().apply(asker);
    return CommandResult.of(tableOf(rows, asker.dataSource().runtime().members()), rows.warnings());
  }

  /** The same as text, for an operator who has no connection. */
  List<String> lines(MemberQueries members) {
    SystemView.Rows rows = requireNonNull(SystemView.named(view).allRows()).apply(members);
    ResultTable table = tableOf(rows, members);
    List<String> labels = table.columns().stream().map(Column::label).toList();
    List<List<String>> texts = table.rows().stream().map(Listing::textsOf).toList();
    List<String> lines = new ArrayList<>(rows.warnings());
    lines.addAll(
        this == ADVICE && !texts.isEmpty() ? asBlocks(labels, texts) : asTable(labels, texts));
    return lines;
  }

  private ResultTable tableOf(SystemView.Rows rows, MemberQueries members) {
    String names = members.isFleet() ? "member " + columns : columns;
    return ResultTable.of(
        List.of(names.split(" ", -1)), SystemView.named(view).columns(), rows.values());
  }

  private static List<String> textsOf(List<Cell> row) {
    return row.stream().map(cell -> requireNonNullElse(cell.text(), "")).toList();
  }

  private static List<String> asTable(List<String> labels, List<List<String>> rows) {
    List<List<String>> all = Stream.concat(Stream.of(labels), rows.stream()).toList();
    StringBuilder format = new StringBuilder();
    for (int i = 0; i < labels.size(); i++) {
      int column = i;
      int width = all.stream().mapToInt(row -> row.get(column).length()).max().orElseThrow();
      format.append("%-").append(width + 2).append('s');
    }
    return all.stream()
        .map(row -> format.toString().formatted(row.toArray()).stripTrailing())
        .toList();
  }

  /** The last value gets lines of its own, so that it can be copied. */
  private static List<String> asBlocks(List<String> labels, List<List<String>> rows) {
    List<String> lines = new ArrayList<>();
    int last = labels.size() - 1;
    for (List<String> row : rows) {
      for (int i = 0; i < last; i++) {
        lines.add(labels.get(i) + ": " + row.get(i));
      }
      lines.add(labels.get(last) + ":");
      lines.addAll(row.get(last).lines().toList());
      lines.add("");
    }
    return lines;
  }
}
