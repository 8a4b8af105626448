package dev.jdbcgovernor.internal.rules.store;

import static dev.jdbcgovernor.internal.rules.store.Fixtures.DIGEST;
import static dev.jdbcgovernor.internal.rules.store.Fixtures.FUTURE;
import static dev.jdbcgovernor.internal.rules.store.Fixtures.apply;
import static dev.jdbcgovernor.internal.rules.store.Fixtures.edit;
import static dev.jdbcgovernor.internal.rules.store.Fixtures.queuesOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.jdbcgovernor.internal.rules.store.InvalidEditException.Kind;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.CreateQueue;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.RemoveQueueProperty;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.Unblock;
import dev.jdbcgovernor.internal.rules.store.RulesStore.Change;
import dev.jdbcgovernor.rules.Rules;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RulesEditTest {
  private static final Rules INITIAL =
      Rules.builder()
          .queue("reports", q -> q.maxConcurrency(2).classifier("scans", c -> c.userName("ann")))
          .queue("loads", q -> {})
          .build();

  private final RulesStore store = RulesStore.inMemory(INITIAL);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          create REPORTS                      | DUPLICATE    | queue "reports" already exists in warehouse "init_warehouse"
          create default_queue                | DUPLICATE    | already exists
          classify loads Scans                | DUPLICATE    | classifier "scans" already exists in queue "reports"
          drop reprots                        | UNKNOWN_NAME | unknown queue "reprots" in warehouse "init_warehouse"; did you mean "reports"?
          declassify reports scan             | UNKNOWN_NAME | did you mean "scans"?
          declassify loads scans              | UNKNOWN_NAME | unknown classifier "scans" in queue "loads"; there is none
          remove reports scans user_name anne | UNKNOWN_NAME | did you mean "ann"?
          remove reports scans db_name shop   | UNKNOWN_NAME | there is none
          unblock 0123456789abcdef0123456789abcdef | UNKNOWN_NAME | is not blocked
          drop Default_Queue                  | BAD_VALUE    | default_queue cannot be dropped
          classify default_queue c            | BAD_VALUE    | default_queue takes no classifiers
          set reports max_concurency 1        | BAD_VALUE    | did you mean "max_concurrency"?
          unset reports classifiers           | BAD_VALUE    | unknown key "classifiers"
          set reports max_concurrency -2      | BAD_VALUE    | from -1 to 2147483646, not "-2"
          set reports computing_resource lokal | BAD_VALUE   | did you mean "local"?
          rank reports scans priority 101     | BAD_VALUE    | from 1 to 100
          rank reports scans user_name bob    | BAD_VALUE    | unknown key "user_name"
          add reports scans usr_name bob      | BAD_VALUE    | did you mean "user_name"?
          add reports scans command_tag SELCT | BAD_VALUE    | did you mean "SELECT"?
          block abc                           | BAD_VALUE    | 32 hexadecimal digits
          """)
  void aRefusedEditUndoesThoseBeforeIt(String command, Kind kind, String message) {
    var refusal =
        assertThrows(
            InvalidEditException.class,
            () -> apply(store, edit("set loads max_queue_size 1"), edit(command)));

    assertThat(refusal.kind()).isEqualTo(kind);
    assertThat(refusal).hasMessageContaining(message);
    assertThat(store.rules()).isEqualTo(INITIAL);
  }

  @Test
  void refusesNamesThatAFileCouldNotHold() {
    assertThatThrownBy(() -> apply(store, edit("create " + "q".repeat(1001))))
        .hasMessageContaining("limit of 1000 characters");
    assertThatThrownBy(() -> apply(store, edit("create a\nb"))).hasMessageContaining("one line");
    assertThatThrownBy(() -> apply(store, new CreateQueue(" ", "q", Map.of())))
        .hasMessageContaining("a warehouse needs a name");
  }

  @Test
  void whatAlreadyHoldsIsNoError() throws Exception {
    Change change =
        apply(
            store,
            edit("add reports scans user_name ANN"),
            edit("unset loads max_concurrency"),
            new RemoveQueueProperty("absent", "default_queue", "max_concurrency"));

    assertThat(change).isEqualTo(new Change(INITIAL, "there is no rules file"));
  }

  @Test
  void anEditDropsBlocksThatHaveEnded() throws Exception {
    String ended = "f".repeat(32);
    var blocked =
        RulesStore.inMemory(INITIAL.withBlocks(Map.of(ended, Instant.EPOCH, DIGEST, FUTURE)));

    assertThatThrownBy(() -> apply(blocked, new Unblock(ended)))
        .hasMessageContaining("not blocked");
    assertThat(apply(blocked, edit("drop loads")).rules().blocks()).containsOnlyKeys(DIGEST);
  }

  @Test
  void aResourceIsEditedInMemoryAndStaysSo() throws Exception {
    String location = "classpath:dev/jdbcgovernor/internal/rules/shop.yaml";
    RulesStore resource = RulesStore.open(location, getClass().getClassLoader());

    Change change = apply(resource, edit("drop reports"));
    resource.reload();

    assertThat(change.notStored()).contains(location, "on the class path");
    assertThat(resource.poll(0)).isEmpty();
    assertThat(queuesOf(resource.rules())).containsOnlyKeys("default_queue");
  }
}
