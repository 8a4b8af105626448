package dev.jdbcgovernor.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.internal.sql.SqlScript.Piece;
import dev.jdbcgovernor.internal.sql.lexer.Shape;
import dev.jdbcgovernor.internal.sql.lexer.StatementSplitter;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class SqlScriptTest {
  @Test
  void cutsOnlyAtTheSemicolonsThatEndStatements() {
    String routine = "\rCREATE PROCEDURE p() BEGIN SELECT 1; SELECT 2; END";

    assertThat(
            SqlScript.split(
                ";-- a; b\r\nSELECT ';';;" + routine + ";\n\nCOMMIT /* ; */", Dialect.MARIADB))
        .containsExactly(
            new Piece("-- a; b\r\nSELECT ';'", 2),
            new Piece(routine, 3),
            new Piece("\n\nCOMMIT /* ; */", 5));
  }

  @Test
  void findsAsManyStatementsAsTheAnalyzerInAnyText() {
    List<String> words =
        List.of(
            ";",
            ";",
            "(",
            ")",
            ",",
            "1",
            "-",
            "'a'",
            "'",
            "x",
            "IN",
            "VALUES",
            "INSERT",
            "BEGIN",
            "END",
            "{",
            "}",
            "/*!",
            "*/",
            "?",
            "ARRAY",
            "[",
            "]",
            "CREATE PROCEDURE",
            "::",
            "$$");
    Random random = new Random(1);
    for (int i = 0; i < 20_000; i++) {
      String text =
          random.ints(12, 0, words.size()).mapToObj(words::get).collect(Collectors.joining(" "));
      Dialect dialect = i % 2 == 0 ? Dialect.POSTGRESQL : Dialect.MARIADB;
      var splitter = new StatementSplitter(Shape.of(text, dialect), dialect.family());
      int statements = 0;
      while (splitter.next() != null) {
        statements++;
      }
      assertThat(SqlScript.split(text, dialect)).as(text).hasSize(statements);
    }
  }
}
