package dev.jdbcgovernor.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommentTagsTest {
  private static final Set<String> KEYS = Set.of("tenant", "route");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
      pg | select 1 /*route='%2Fexport',tenant='acme'*/ | {route=/export, tenant=acme}
      pg | /* Tenant = 'Acme' , other='x' */ select 1; | {tenant=Acme}
      pg | select /*tenant=acme*/ 1 | {tenant=acme}
      pg | select 1 /*tenant='O\\'Neil%20%C3%A9'*/ | {tenant=O'Neil é}
      pg | select 1 /*tenant='100%'*/ | {tenant=100%}
      pg | /*tenant='a'*/ select 1 /*tenant='b'*/ | {tenant=b}
      pg | select '/*tenant=a*/', "/*tenant=b*/", $$/*tenant=c*/$$ | {}
      pg | select 1 -- /*tenant=a*/ | {}
      pg | select 1 /* slow for tenant=a */ | {}
      pg | select 1 /* tenant=a is slow */ | {}
      pg | select 1 /*tenant='a' | {}
      pg | select 1 /**/ /*/ | {}
      mariadb | select 'it\\'s /*tenant=a*/' /*route=b*/ | {route=b}
      mariadb | select 1 /*! where tenant=a */ | {}
      h2 | select 1 /*tenant=''*/ | {tenant=}
      """)
  void areReadFromCommentsAlone(String dialect, String sql, String expected) {
    assertThat(new TreeMap<>(CommentTags.in(sql, Facts.dialect(dialect), KEYS)))
        .hasToString(expected);
  }

  @Test
  void longValuesAreCutAndHugeCommentsSkipped() {
    assertThat(tenantOf("x".repeat(8000))).hasSize(CommentTags.MAX_VALUE_LENGTH);
    assertThat(tenantOf("\\'".repeat(4000))).hasSize(CommentTags.MAX_VALUE_LENGTH);
    assertThat(tenantOf("x".repeat(9000))).isNull();
  }

  @Test
  void aMillionTagsShareOneParseAndOneDigest() {
    FactsCache cache = new FactsCache(Dialect.POSTGRESQL);
    SqlFacts untagged = cache.of("select a from t");

    for (int i = 0; i < 1_000_000; i++) {
      if (cache.of("select a from t /*tenant='" + i + "'*/") != untagged) {
        throw new AssertionError("Tag " + i + " made new facts");
      }
    }

    assertThat(cache.size()).isLessThan(1000);
  }

  private static String tenantOf(String value) {
    return CommentTags.in("select 1 /*tenant='" + value + "'*/", Dialect.POSTGRESQL, KEYS)
        .get("tenant");
  }
}
