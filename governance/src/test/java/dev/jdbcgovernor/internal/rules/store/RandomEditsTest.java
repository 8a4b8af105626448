package dev.jdbcgovernor.internal.rules.store;

import static dev.jdbcgovernor.internal.rules.store.Fixtures.apply;
import static dev.jdbcgovernor.internal.rules.store.Fixtures.open;
import static dev.jdbcgovernor.internal.rules.store.Fixtures.read;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.internal.rules.store.RulesStore.Change;
import dev.jdbcgovernor.testing.Matrix;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Comments that say "keep" stand outside every entry that an edit can remove. */
class RandomEditsTest {
  private static final int SEEDS = Integer.getInteger("seeds", Matrix.size(2, 6));
  private static final int EDITS = 40;

  private static final String BLOCK =
      """
      # keep: 😀 head
      ---
      queues:   # keep: heading
          Reports:
              MaxConcurrency: !!int 2   # two

              classifiers:
                  scans:
                      user_name:
                      - ann   # first
                      # between
                      - "bob"
                      db-name: >-
                          shop
                  idle:
          "loads":
          exports: ~

      # keep: middle
      warehouses:
        etl:
          queues:
            loads: {classifiers: {all: {user_name: two
               lines, db_name: [a, b,]}}}
      # keep: tail
      ...
      """;
  private static final String FLOW =
      """
      # keep: head
      {"queues": {  # keep: heading
        "reports": {
          "max_concurrency": 2, # two, or {so}
          "classifiers": {"scans":{"user_name":["ann","bob"],"db_name":"shop"}, idle}
        }
        , loads: , exports: { } ,
       },
       warehouses: {etl: {queues: {loads: {classifiers: {all: {user_name: [
         ann,  # first
         bob
         ]}}}}}}
      } # keep: tail""";
  private static final String SHARED =
      """
      # keep: head
      warehouses:
        init_warehouse: &all
          queues: &queues
            a: &small
              &key max_concurrency: &two 2
              max_queue_size: *two
            b: *small
            c: &merged {<<: *small, queue_timeout_ms: 5}
            d:
              <<: [*merged, *small]
              *key : 7
              classifiers:
                one: &one
                  user_name: &users [&ann ann, bob]
                  db_name: *ann
                two: {<<: *one, db_name: *users}
                three: *one
        etl: *all
        'on':
          queues:
            <<: *queues
            e: *merged
      # keep: tail
      """;

  @TempDir Path directory;

  static Stream<String> styles() {
    return Stream.of(BLOCK, FLOW, SHARED, "queues: {} # keep")
        .flatMap(text -> Stream.of(text, text.replace("\n", "\r\n")));
  }

  @ParameterizedTest(name = "style {index}")
  @MethodSource("styles")
  void fileAndStoreFollowTheModel(String original) throws Exception {
    List<String> comments =
        original
            .lines()
            .filter(line -> line.contains("# keep"))
            .map(line -> line.substring(line.indexOf("# keep")))
            .toList();
    for (int seed = 0; seed < SEEDS; seed++) {
      Path file = Files.writeString(directory.resolve("rules.yaml"), original);
      RulesStore store = open(file);
      var model = new RulesModel(store.rules(), 31L * original.hashCode() + seed);
      for (int i = 0; i < EDITS; i++) {
        RulesEdit edit = model.next();
        String context = "seed %d, %s on%n%s%n".formatted(seed, edit, Files.readString(file));

        Change change = apply(store, edit);

        assertThat(change.notStored()).as(context).isNull();
        assertThat(read(file)).as(context).isEqualTo(model.rules()).isEqualTo(change.rules());
        String text = Files.readString(file);
        assertThat(text).as(context).containsSubsequence(comments);
        assertThat(text)
            .as(context)
            .doesNotContainPattern(original.contains("\r") ? "(?<!\r)\n" : "\r");
      }
    }
  }
}
