package dev.jdbcgovernor.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class RulesTest {
  @Test
  void emptyRulesHaveOneUnlimitedQueueAndDefaultStatistics() {
    Rules rules = Rules.empty();
    QueueRules queue = rules.warehouses().get("init_warehouse").queues().get("default_queue");

    assertThat(queue.maxConcurrency()).isEqualTo(-1);
    assertThat(queue.maxQueueSize()).isEqualTo(-1);
    assertThat(queue.queueTimeoutMs()).isEqualTo(30_000);
    assertThat(rules.statistics().analyzePredicateColumnThreshold()).isEqualTo(10);
    assertThat(rules.statistics().analyzeThreshold()).isEqualTo(50);
    assertThat(rules.statistics().analyzeScaleFactor()).isEqualTo(0.1);
  }

  @Test
  void rulesThatMeanTheSameAreEqual() {
    assertThat(Rules.builder().queue("DEFAULT_QUEUE", q -> q.queueTimeoutMs(30_000)).build())
        .isEqualTo(Rules.empty())
        .hasSameHashCodeAs(Rules.empty());
    assertThat(withQueue(q -> q.set("Max-Concurrency", "1_000")))
        .isEqualTo(withQueue(q -> q.maxConcurrency(1000)));
    assertThat(withClassifier(c -> c.userName("Ann", "bob")))
        .isEqualTo(withClassifier(c -> c.userName("BOB").userName("ann")));
  }

  @Test
  void anyDifferenceMakesRulesUnequal() {
    assertThat(
            List.of(
                Rules.empty(),
                withQueue(q -> {}),
                withQueue(q -> q.maxQueueSize(0)),
                withClassifier(c -> {}),
                withClassifier(c -> c.priority(1)),
                withClassifier(c -> c.userName("ann")),
                withClassifier(c -> c.userName("\"ann\"")),
                Rules.builder().warehouse("etl", w -> {}).build(),
                Rules.builder().table("t", t -> t.storageMode(StorageMode.HOT)).build(),
                Rules.builder().table("t", t -> t.storageMode(StorageMode.COLD)).build(),
                Rules.builder().statistics(s -> s.analyzeThreshold(0)).build()))
        .doesNotHaveDuplicates();
  }

  @Test
  void namesKeepTheirSpellingAndAreFoundInAnyCase() {
    Rules rules = Rules.builder().warehouse("Etl", w -> w.queue("Loads", q -> {})).build();
    WarehouseRules etl = rules.warehouses().get("ETL");

    assertThat(etl.name()).isEqualTo("Etl");
    assertThat(etl.queues().get("loads").name()).isEqualTo("Loads");
    assertThat(etl.queues().keySet()).containsExactly("default_queue", "Loads");
  }

  @Test
  void builtRulesNeverChange() {
    Rules.Builder builder = Rules.builder();
    Rules before = builder.build();
    builder.queue("late", q -> {}).table("t", t -> {}).statistics(s -> s.analyzeThreshold(1));

    assertThat(before).isEqualTo(Rules.empty());
    assertThatThrownBy(() -> before.warehouses().clear())
        .isInstanceOf(UnsupportedOperationException.class);
  }

  @Test
  void aRefusedQueueLeavesNothingBehind() {
    Rules.Builder builder = Rules.builder();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> builder.queue("q", q -> q.classifier("c", c -> {}).maxQueueSize(-2)));

    assertThat(builder.queue("q", q -> q.classifier("c", c -> {})).build())
        .isEqualTo(withClassifier(c -> {}));
  }

  @Test
  void typedValuesAreCheckedLikeWrittenOnes() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> withQueue(q -> q.maxConcurrency(Integer.MAX_VALUE)))
        .withMessage(
            "max_concurrency in queue \"q\" must be auto or a whole number from -1 to 2147483646,"
                + " not \"2147483647\"");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> withQueue(q -> q.queueTimeout(Duration.ofSeconds(Long.MAX_VALUE))))
        .withMessageStartingWith("queue_timeout_ms");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Rules.builder().statistics(s -> s.analyzeScaleFactor(Double.NaN)))
        .withMessageContaining("from 0 to 100");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> withClassifier(c -> c.readTable()))
        .withMessageContaining("needs a value");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> withQueue(q -> q.set("max_concurency", "1")))
        .withMessageEndingWith("did you mean \"max_concurrency\"?");
  }

  private static Rules withQueue(Consumer<QueueRules.Builder> definition) {
    return Rules.builder().queue("q", definition).build();
  }

  private static Rules withClassifier(Consumer<ClassifierRules.Builder> definition) {
    return withQueue(q -> q.classifier("c", definition));
  }
}
