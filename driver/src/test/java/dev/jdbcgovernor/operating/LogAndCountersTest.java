package dev.jdbcgovernor.operating;

import static dev.jdbcgovernor.support.Operator.stateOf;
import static dev.jdbcgovernor.support.ShopSql.REPORT;
import static dev.jdbcgovernor.support.Stage.ONE_SLOT;
import static dev.jdbcgovernor.support.Stage.WORK;
import static dev.jdbcgovernor.support.WayIn.PREFIX;
import static dev.jdbcgovernor.testing.Engine.H2;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.DigestSnapshot;
import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.support.CapturedLog;
import dev.jdbcgovernor.support.Operator;
import dev.jdbcgovernor.support.Stage;
import dev.jdbcgovernor.support.Staged;
import dev.jdbcgovernor.testing.Poll;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;

/** What an operator learns of blocks, changes of the rules and demotions. */
class LogAndCountersTest {
  @Staged(on = H2, by = PREFIX)
  void everyChangeIsLoggedOnceAndBlockedStatementsAreCounted(Stage stage) throws Exception {
    try (CapturedLog log = new CapturedLog()) {
      Operator operator = Operator.withLimits(stage, ONE_SLOT);
      String digest = operator.digestOf(REPORT);

      operator.run("GOVERNOR BLOCK '" + digest + "' FOR 30m");
      assertThat(stateOf(() -> operator.run(REPORT))).isEqualTo("42501");
      assertThat(stateOf(() -> operator.run(REPORT))).isEqualTo("42501");
      operator.set(WORK, "max_concurrency", 3);
      operator.set(WORK, "max_concurrency", 3);
      Files.writeString(operator.file(), Stage.rules(ONE_SLOT));

      List<String> lines =
          Poll.until(
              "three changes", () -> linesWith(log, "has new rules"), all -> all.size() >= 3);
      assertThat(lines).hasSize(3);
      assertThat(lines.get(0)).contains("digest " + digest + " is blocked until");
      assertThat(lines.get(1)).endsWith("init_warehouse.work (max_concurrency from 1 to 3)");
      assertThat(lines.get(2)).contains(digest + " is no longer blocked", "from 3 to 1");
      assertThat(operator.governor().getCounters().blockedStatements()).isEqualTo(2);
    }
  }

  @Staged(on = H2, by = PREFIX)
  void aBlockThatIsInTheFileAtTheStartIsLogged(Stage stage) throws SQLException {
    String active = "a".repeat(32);
    try (CapturedLog log = new CapturedLog()) {
      Operator.withRules(
          stage,
          "blocks: {%s: '2999-01-01T00:00:00Z', %s: '2001-01-01T00:00:00Z'}"
              .formatted(active, "b".repeat(32)));

      assertThat(linesWith(log, "is blocked until")).singleElement().asString().contains(active);
    }
  }

  @Staged(on = H2, by = PREFIX)
  void aBrokenFileShowsUntilItIsRepaired(Stage stage) throws Exception {
    Operator operator = Operator.withLimits(stage, ONE_SLOT);
    Governor governor = operator.governor();
    String good = Files.readString(operator.file());
    assertThat(governor.getRulesProblem()).isNull();

    Files.writeString(operator.file(), "queues: {work: {max_concurency: 9}}");
    assertThat(Poll.until("the problem", governor::getRulesProblem, Objects::nonNull))
        .contains(":1: unknown key");
    operator.set(WORK, "max_concurrency", 2);
    assertThat(governor.getRulesProblem()).isNotNull();

    // The command takes in the repaired file before a poll does.
    Files.writeString(operator.file(), good);
    operator.set(WORK, "max_concurrency", 3);
    assertThat(governor.getRulesProblem()).isNull();
  }

  @Staged(on = POSTGRESQL, by = PREFIX)
  void aSecondDemotionIsLogged(Stage stage) throws SQLException {
    Operator operator =
        Operator.withRules(stage, "queues: {default_queue: {big_query_threshold_ms: 100}}");
    try (CapturedLog log = new CapturedLog()) {
      for (boolean big : List.of(true, false, true, false, true)) {
        Poll.until(
            "the digest to change",
            () -> {
              operator.run("UPDATE items SET n = " + (big ? 1 : 0) + " WHERE id = 1");
              operator.run("SELECT pg_sleep(n / 10.0) AS changing FROM items WHERE id = 1");
              return operator.governor().getDigests().stream()
                  .filter(digest -> digest.query().contains("AS changing"))
                  .anyMatch(DigestSnapshot::big);
            },
            isBig -> isBig == big);
      }

      assertThat(linesWith(log, "AS changing"))
          .extracting(line -> line.contains("is quick again"))
          .containsExactly(false, true, false);
    }
  }

  private static List<String> linesWith(CapturedLog log, String text) {
    return log.lines().stream().filter(line -> line.contains(text)).toList();
  }
}
