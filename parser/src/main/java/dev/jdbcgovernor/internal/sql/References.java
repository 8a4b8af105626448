package dev.jdbcgovernor.internal.sql;

import dev.jdbcgovernor.internal.sql.Dialect.Family;
import dev.jdbcgovernor.internal.sql.command.SqlCommand;
import dev.jdbcgovernor.internal.sql.command.TableCandidates;
import dev.jdbcgovernor.internal.sql.lexer.Tokens;
import dev.jdbcgovernor.internal.sql.scope.Query;
import dev.jdbcgovernor.internal.sql.scope.ScopeTree;
import dev.jdbcgovernor.internal.sql.walk.ParsedQuery;
import dev.jdbcgovernor.internal.sql.walk.QueryParser;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The tables and columns that a statement refers to. */
record References(
    boolean parsed,
    List<TableName> reads,
    List<TableName> fromTables,
    List<TableName> subqueryTables,
    List<TableName> writes,
    boolean hasJoinOrSubquery,
    ScopeTree tree) {

  /** Joins what the command's own syntax names with what the queries inside it name. */
  static References of(SqlCommand command, QueryParser parser) {
    Set<TableName> reads = new LinkedHashSet<>(command.reads());
    Set<TableName> writes = new LinkedHashSet<>(command.writes());
    Set<TableName> fromTables = new LinkedHashSet<>();
    Set<TableName> subqueryTables = new LinkedHashSet<>();
    List<Query> queries = new ArrayList<>();
    List<Tokens> unparsed = new ArrayList<>(command.opaqueParts());
    boolean hasJoinOrSubquery = false;
    for (Tokens tokens : command.queries()) {
      ParsedQuery query = parser.parse(tokens);
      if (query == null) {
        unparsed.add(tokens);
        continue;
      }
      unparsed.addAll(query.unparsed());
      fromTables.addAll(query.fromTables());
      subqueryTables.addAll(query.subqueryTables());
      writes.addAll(query.writes());
      hasJoinOrSubquery |= query.hasJoinOrSubquery();
      if (command.plansQueries()) {
        queries.add(query.root());
      }
    }
    reads.addAll(fromTables);
    reads.addAll(subqueryTables);
    for (Tokens tokens : unparsed) {
      TableCandidates candidates = new TableCandidates(tokens);
      reads.addAll(candidates.reads());
      writes.addAll(candidates.writes());
      hasJoinOrSubquery |= candidates.hasJoinOrSubquery();
    }
    if (parser.family() == Family.STANDARD) {
      addPaths(reads);
      addPaths(writes);
    }
    return new References(
        unparsed.isEmpty(),
        List.copyOf(reads),
        List.copyOf(fromTables),
        List.copyOf(subqueryTables),
        List.copyOf(writes),
        hasJoinOrSubquery,
        new ScopeTree(parser.family(), List.copyOf(queries)));
  }

  /** BigQuery may quote a whole path as one name: {@code `project.shop.orders`}. */
  private static void addPaths(Set<TableName> tables) {
    for (TableName table : List.copyOf(tables)) {
      List<Identifier> parts = new ArrayList<>();
      for (Identifier written : table.parts()) {
        for (String part : written.text().split("\\.", -1)) {
          parts.add(new Identifier(part, written.quoted()));
        }
      }
      tables.add(TableName.of(parts));
    }
  }
}
