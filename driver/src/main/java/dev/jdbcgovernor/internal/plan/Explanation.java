package dev.jdbcgovernor.internal.plan;

import dev.jdbcgovernor.internal.rules.Match;
import dev.jdbcgovernor.internal.rules.Subject;
import dev.jdbcgovernor.internal.sql.SqlFacts;
import dev.jdbcgovernor.internal.sql.StatementFacts;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Everything that is known of a statement. Lists are sorted. */
public record Explanation(
    String warehouse,
    Match match,
    SqlFacts facts,
    List<Subject> parts,
    List<String> engineTypes,
    Set<String> predicateColumns,
    boolean neverQueues) {

  public List<String> commandTags() {
    return sorted(facts.statements().stream().map(StatementFacts::commandTag));
  }

  public List<String> readTables() {
    return sorted(
        parts.stream().flatMap(part -> part.readTables().stream()).filter(facts::mayShow));
  }

  public List<String> writeTables() {
    return sorted(
        parts.stream().flatMap(part -> part.writeTables().stream()).filter(facts::mayShow));
  }

  /** The row of {@code GOVERNOR EXPLAIN}, in column order. */
  public Map<String, @Nullable String> columns() {
    Map<String, @Nullable String> row = new LinkedHashMap<>();
    row.put("warehouse", warehouse);
    row.put("query_queue", match.queue());
    row.put("classifier", match.classifier());
    row.put("command_tag", String.join(",", commandTags()));
    row.put("digest", facts.digest());
    row.put("read_tables", String.join(",", readTables()));
    row.put("write_tables", String.join(",", writeTables()));
    row.put("predicate_columns", String.join(",", predicateColumns));
    row.put("parsed", String.valueOf(facts.statements().stream().allMatch(StatementFacts::parsed)));
    return row;
  }

  static List<String> sorted(Stream<?> items) {
    return items.map(Object::toString).distinct().sorted().toList();
  }
}
