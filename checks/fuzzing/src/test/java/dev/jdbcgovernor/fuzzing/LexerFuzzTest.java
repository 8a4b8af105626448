package dev.jdbcgovernor.fuzzing;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.jdbcgovernor.internal.sql.CommentTags;
import dev.jdbcgovernor.internal.sql.Dialect;
import dev.jdbcgovernor.internal.sql.SqlScript;
import dev.jdbcgovernor.internal.sql.Token;
import dev.jdbcgovernor.internal.sql.lexer.Shape;
import java.util.Set;
import org.junit.jupiter.params.provider.MethodSource;

class LexerFuzzTest {
  private static final Set<String> KEYS = Set.of("route", "tenant", "job");

  @MethodSource("dev.jdbcgovernor.fuzzing.Inputs#statements")
  @FuzzTest
  void anyText(byte[] input) {
    String sql = Inputs.text(input);
    Dialect dialect = Inputs.dialect(input);
    tokensFollowEachOther(sql, dialect);
    piecesFollowEachOther(sql, dialect);
    tagsAreBounded(sql, dialect);
    assertThat(Shape.of("/* note */\n" + sql, dialect)).isEqualTo(Shape.of(sql, dialect));
  }

  private static void tokensFollowEachOther(String sql, Dialect dialect) {
    int end = 0;
    for (Token token : Token.of(sql, dialect)) {
      assertThat(token.start()).isBetween(end, token.end() - 1);
      assertThat(token.value(dialect).length()).isLessThanOrEqualTo(token.text().length());
      end = token.end();
    }
  }

  private static void piecesFollowEachOther(String sql, Dialect dialect) {
    int end = 0;
    for (SqlScript.Piece piece : SqlScript.split(sql, dialect)) {
      int start = sql.indexOf(piece.sql(), end);
      assertThat(start).isNotNegative();
      end = start + piece.sql().length();
    }
  }

  private static void tagsAreBounded(String sql, Dialect dialect) {
    CommentTags.in(sql, dialect, KEYS)
        .forEach(
            (key, value) -> {
              assertThat(KEYS).contains(key);
              assertThat(value.length()).isLessThanOrEqualTo(CommentTags.MAX_VALUE_LENGTH);
            });
    assertThat(CommentTags.in("/* job='first' */" + sql, dialect, KEYS)).containsKey("job");
  }
}
