package dev.jdbcgovernor.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.internal.sql.lexer.Readings;
import dev.jdbcgovernor.internal.sql.lexer.Shape;
import dev.jdbcgovernor.internal.sql.lexer.Template;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TemplateTest {
  private static final List<String> PIECES =
      List.of(
          "select ",
          " from t1 ",
          " where a = ",
          " order by ",
          " group by ",
          ",",
          "(",
          ")",
          " in (",
          "values (",
          "set search_path = ",
          "set_config(",
          "e",
          "x",
          "u&",
          "date ",
          "-",
          "--",
          ".",
          "?",
          "$",
          "[",
          "]",
          "#",
          "nq",
          "/*",
          "/*!",
          "*/",
          "\"",
          "`",
          "'",
          "\\",
          " ",
          ";",
          "\n",
          "{d ",
          "}");
  private static final List<String> NUMBERS = List.of("0", "7", "12345", "500001", "1.5", "10.25");
  private static final List<String> STRINGS =
      List.of("''", "'a'", "'it''s'", "'search_path'", "'*/ ) -- 1'", "'a\\'", "'\"'", "'$$'");

  @Test
  void otherLiteralsFitAndHashAlike() {
    String sql = "select * from t1 where a = 1 and b = 'x' and c in (2.5, -3) order by 2 limit 10";
    String other =
        "select * from t1 where a = 4096 and b = 'it''s' and c in (7, -0.25) order by 2 limit 1";
    Template template = Shape.templateOf(sql, Dialect.POSTGRESQL);

    assertThat(template.fits(other)).isTrue();
    assertThat(Template.hashOf(other)).isEqualTo(Template.hashOf(sql));
    assertThat(
            List.of(
                sql.replace("t1", "t2"),
                sql.replace("by 2", "by 3"),
                sql + "; delete from t1",
                sql.replace("'x'", "x")))
        .noneMatch(template::fits);
  }

  @Test
  void whateverFitsHasTheSameShape() {
    Random random = new Random(8);
    int fitted = 0;
    for (int i = 0; i < 300_000; i++) {
      StringBuilder one = new StringBuilder();
      StringBuilder other = new StringBuilder();
      for (int pieces = 1 + random.nextInt(7); pieces > 0; pieces--) {
        List<String> kind = List.of(PIECES, PIECES, NUMBERS, STRINGS).get(random.nextInt(4));
        String piece = kind.get(random.nextInt(kind.size()));
        one.append(piece);
        other.append(kind.equals(PIECES) ? piece : kind.get(random.nextInt(kind.size())));
      }
      Dialect dialect =
          List.of(Dialect.POSTGRESQL, Dialect.MARIADB, Dialect.H2, Dialect.STANDARD).get(i % 4);
      if (one.compareTo(other) != 0
          && Shape.templateOf(one.toString(), dialect).fits(other.toString())) {
        fitted++;
        assertThat(Readings.of(other.toString(), dialect))
            .as("%s fits %s in %s", other, one, dialect)
            .isEqualTo(Readings.of(one.toString(), dialect));
      }
    }
    assertThat(fitted).isGreaterThan(20_000);
  }
}
