package dev.jdbcgovernor.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatisticsRulesTest {
  @Test
  void hasDefaults() {
    StatisticsRules defaults = Rules.empty().statistics();

    assertThat(defaults.analyzeBulkRows()).isEqualTo(5000);
    assertThat(defaults.analyzeWaitMs()).isEqualTo(1000);
    assertThat(defaults.analyzeInTransaction()).isFalse();
    assertThat(defaults.analyzeFunction()).isEmpty();
    assertThat(defaults.mysqlHistograms()).isFalse();
    assertThat(defaults.mariadbPersistent()).isFalse();
  }

  @Test
  void typedAndWrittenSettingsAgree() {
    StatisticsRules typed =
        statistics(
            s ->
                s.analyzeBulkRows(1)
                    .analyzeWaitMs(0)
                    .analyzeInTransaction(true)
                    .mysqlHistograms(true)
                    .mariadbPersistent(true));
    StatisticsRules written =
        statistics(
            s ->
                s.set("analyze_bulk_rows", "1")
                    .set("analyze_wait_ms", "0")
                    .set("analyze_in_transaction", "True")
                    .set("mysql_histograms", "true")
                    .set("mariadb_persistent", "yes"));

    assertThat(written).isEqualTo(typed);
    assertThat(written.analyzeBulkRows()).isOne();
    assertThat(written.analyzeWaitMs()).isZero();
    assertThat(written.analyzeInTransaction()).isTrue();
    assertThat(written.mariadbPersistent()).isTrue();
  }

  @Test
  void aFunctionNameIsFoldedOutsideQuotes() {
    assertThat(statistics(s -> s.analyzeFunction("Admin.\"Analyze.It\"")).analyzeFunction())
        .containsExactly("admin", "Analyze.It");
  }

  @Test
  void aQueueMayHaveItsOwnWait() {
    Rules rules = Rules.builder().queue("lookups", q -> q.analyzeWaitMs(0)).build();
    var queues = rules.warehouses().get(Rules.DEFAULT_WAREHOUSE).queues();

    assertThat(queues.get("lookups").analyzeWaitMs()).hasValue(0);
    assertThat(queues.get(Rules.DEFAULT_QUEUE).analyzeWaitMs()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "analyze_bulk_rows, 0",
    "analyze_wait_ms, -1",
    "analyze_in_transaction, maybe",
    "analyze_function, f()",
    "analyze_function, a.b.c",
    "analyze_function, admin."
  })
  void refuses(String key, String value) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> statistics(s -> s.set(key, value)))
        .withMessageStartingWith(key + " in statistics must be");
  }

  private static StatisticsRules statistics(Consumer<StatisticsRules.Builder> definition) {
    return Rules.builder().statistics(definition).build().statistics();
  }
}
