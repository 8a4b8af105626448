package dev.jdbcgovernor.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;

/** Short ways to get facts and to spell them. */
final class Facts {
  private Facts() {}

  static Dialect dialect(String name) {
    return switch (name) {
      case "postgresql", "pg" -> Dialect.POSTGRESQL;
      case "mariadb" -> Dialect.MARIADB;
      case "h2" -> Dialect.H2;
      case "standard" -> Dialect.STANDARD;
      default -> throw new IllegalArgumentException(name);
    };
  }

  static SqlFacts of(Dialect dialect, String sql) {
    return new FactsCache(dialect).of(sql);
  }

  static StatementFacts single(Dialect dialect, String sql) {
    List<StatementFacts> statements = of(dialect, sql).statements();
    assertThat(statements).hasSize(1);
    return statements.get(0);
  }

  static StatementFacts postgres(String sql) {
    return single(Dialect.POSTGRESQL, sql);
  }

  /** Unqualified, in lower case and sorted. */
  static List<String> names(List<TableName> tables) {
    return tables.stream().map(table -> lower(table.name().text())).distinct().sorted().toList();
  }

  /** As sorted {@code table.column}, in lower case. */
  static List<String> predicates(StatementFacts facts, SchemaLookup schema) {
    return facts.predicateColumns(schema).stream()
        .map(column -> lower(column.table().name() + "." + column.column()))
        .sorted()
        .toList();
  }

  static String resource(String name) {
    try (InputStream in = Facts.class.getResourceAsStream(name)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }
}
