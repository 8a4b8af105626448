package dev.jdbcgovernor.internal.plan;

import dev.jdbcgovernor.internal.parser.SqlFacts;
import dev.jdbcgovernor.internal.parser.StatementFacts;
import dev.jdbcgovernor.internal.rules.Match;
import dev.jdbcgovernor.internal.rules.Subject;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The answer to {@code GOVERNOR EXPLAIN}. */
public record Explanation(
    String warehouse,
    Match match,
    SqlFacts facts,
    List<Subject> parts,
    Set<String> predicateColumns,
    boolean neverQueues) {

  /** The row, in column order. */
  public Map<String, @Nullable String> columns() {
    List<StatementFacts> statements = facts.statements();
    Map<String, @Nullable String> row = new LinkedHashMap<>();
    row.put("warehouse", warehouse);
    row.put("query_queue", match.queue());
    row.put("classifier", match.classifier());
    row.put("command_tag", list(statements.stream().map(StatementFacts::commandTag)));
    row.put("digest", facts.digest());
    row.put("read_tables", list(parts.stream().flatMap(part -> part.readTables().stream())));
    row.put("write_tables", list(parts.stream().flatMap(part -> part.writeTables().stream())));
    row.put("predicate_columns", list(predicateColumns.stream()));
    row.put("parsed", String.valueOf(statements.stream().allMatch(StatementFacts::parsed)));
    return row;
  }

  private static String list(Stream<?> items) {
    return items.map(Object::toString).distinct().sorted().collect(Collectors.joining(","));
  }
}
