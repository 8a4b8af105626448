package dev.jdbcgovernor.internal.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.internal.sql.QualifiedName;
import dev.jdbcgovernor.rules.Rules;
import org.junit.jupiter.api.Test;

class AnalyzeRulesTest {
  private final AnalyzeRules rules =
      new AnalyzeRules(
          Rules.builder()
              .statistics(statistics -> statistics.analyzeThreshold(70))
              .table("archive.*", table -> table.analyze(false).analyzeScaleFactor(0.5))
              .table("archive.recent", table -> table.analyze(true).analyzeBulkRows(10))
              .table("orders", table -> table.analyzeThreshold(5))
              .build());

  private static QualifiedName table(String schema, String name) {
    return new QualifiedName("shop", schema, name);
  }

  @Test
  void eachSettingComesFromTheMostSpecificPatternThatHasIt() {
    assertThat(rules.thresholdsOf(table("archive", "recent")))
        .isEqualTo(new Thresholds(70, 0.5, 10, 10));
    assertThat(rules.thresholdsOf(table("public", "orders")))
        .isEqualTo(new Thresholds(5, 0.1, 5000, 10));
    assertThat(rules.analyze(table("archive", "recent"))).contains(true);
    assertThat(rules.analyze(table("archive", "orders"))).contains(false);
    assertThat(rules.analyze(table("public", "orders"))).isEmpty();
    assertThat(rules.fewestBulkRows()).isEqualTo(10);
  }

  @Test
  void aChangeOfOneTableIsAChange() {
    Rules off = Rules.builder().table("t", table -> table.analyze(false)).build();

    assertThat(new AnalyzeRules(off).agreesWith(new AnalyzeRules(off))).isTrue();
    assertThat(new AnalyzeRules(off).agreesWith(new AnalyzeRules(Rules.empty()))).isFalse();
    assertThat(RulesDiff.describe(Rules.empty(), off)).isEqualTo("added table t (analyze false)");
  }
}
