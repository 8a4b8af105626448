package dev.jdbcgovernor.internal.rules.store;

import static dev.jdbcgovernor.internal.rules.store.Fixtures.apply;
import static dev.jdbcgovernor.internal.rules.store.Fixtures.edit;
import static dev.jdbcgovernor.internal.rules.store.Fixtures.limitOf;
import static dev.jdbcgovernor.internal.rules.store.Fixtures.open;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.internal.rules.store.RulesStore.Change;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Pins the exact text that an edit leaves. In the tables, ¶ is a line break. */
class RulesTextTest {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          queues:¶  a:¶    maxQueueSize:   1  # why¶ | set A max_queue_size 2 | queues:¶  a:¶    maxQueueSize:   2  # why¶
          queues:¶   a: # why¶¶# end                 | set a MaxQueueSize 2   | queues:¶   a: # why¶      max_queue_size: 2¶¶# end
          queues: {} # none¶                         | set default_queue max_queue_size 0 | queues: # none¶  default_queue:¶    max_queue_size: 0¶
          queues:¶ a:¶  # off¶# end                  | create no              | queues:¶ a:¶  # off¶ 'no': {}¶# end
          queues:¶ # why¶ a: {} # too¶¶# end         | drop a                 | queues: {}¶ # why¶¶# end
          queues: {😀: {}, b: {}, c: {}}             | drop b                 | queues: {😀: {}, c: {}}
          queues: { a: {}, b: {} }                   | drop b                 | queues: { a: {} }
          queues: {a, b}                             | set a max_queue_size 1 | queues: {a: {max_queue_size: 1}, b}
          queues: {¶ a: {} # why¶ }                  | create b               | queues: {¶ a: {}, # why¶ b: {}¶ }
          queues: {¶ a: {}, # why¶ b: {} # too¶ }    | drop b                 | queues: {¶ a: {} # why¶ }
          warehouses: {Init_Warehouse: }             | create a               | warehouses: {Init_Warehouse: {queues: {a: {}}} }
          queues: {a: {max_queue_size: '1'}}         | set a max_queue_size 1 | queues: {a: {max_queue_size: '1'}}
          queues: {}                                 | block 00000000000000000000000000001E10 | queues: {}¶blocks:¶  '00000000000000000000000000001e10': '2999-01-01T00:00:00Z'
          queues: {}¶blocks:¶ 00000000000000000000000000001E10: 2001-01-01T00:00:00Z | create a | queues:¶  a: {}¶blocks: {}
          """)
  void editsQueuesAndBlocks(String before, String command, String after) throws Exception {
    assertThat(edited(before, command)).isEqualTo(after);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          db_name: x # why                | add a c db_name 007  | db_name: [x, '007'] # why
          db_name: "x"                    | add a c db_name y1   | db_name: ["x", y1]
          db_name: X                      | add a c db_name x    | db_name: X
          db_name:¶    - x # why          | add a c db_name z    | db_name:¶    - x # why¶    - z
          db_name:¶     - x¶     - z      | remove a c db_name X | db_name:¶     - z
          db_name: [x, z, X]              | remove a c db_name x | db_name: [z]
          priority: 1¶    db_name: [x, X] | remove a c db_name x | priority: 1
          """)
  void editsConditions(String before, String command, String after) throws Exception {
    String above = "queues:¶ a:¶  classifiers:¶   c:¶    ";

    assertThat(edited(above + before, command)).isEqualTo(above + after);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a: &s {max_queue_size: 1}, b: *s, c: *s    | set b max_queue_size 2 | a: &s {max_queue_size: 1}, b: {max_queue_size: 2}, c: *s
          a: &s {max_queue_size: 1}, b: *s           | set a max_queue_size 2 | a: &s {max_queue_size: 2}, b: {max_queue_size: 1}
          a: &s {max_queue_size: 1}, b: {<<: *s}     | set b max_queue_size 2 | a: &s {max_queue_size: 1}, b: {<<: *s, max_queue_size: 2}
          a: &s {max_queue_size: 1}, b: {<<: *s}     | unset b max_queue_size | a: &s {max_queue_size: 1}, b: {<<: {}}
          a: &s {max_queue_size: 1}, b: {<<: *s}     | drop a                 | b: {<<: {max_queue_size: 1}}
          a: {max_queue_size: &n 1}, b: {max_queue_size: *n} | set a max_queue_size 2 | a: {max_queue_size: 2}, b: {max_queue_size: 1}
          """)
  void aSharedValueChangesForOneQueueOnly(String before, String command, String after)
      throws Exception {
    assertThat(edited("queues: {" + before + "}", command)).isEqualTo("queues: {" + after + "}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void keepsEncodingLineBreaksAndNoBreakSpaces(String charset) throws Exception {
    String before = "\uFEFF# 报表\r\nqueues:\r\n\u00A0\u00A0a: {}\r\n";
    Path file = Files.write(directory.resolve("rules.yaml"), before.getBytes(charset));

    apply(open(file), edit("create 队列"));

    assertThat(file).hasBinaryContent((before + "  队列: {}\r\n").getBytes(charset));
  }

  @Test
  void textThatCannotBeEditedSafelyIsLeftAlone() throws Exception {
    String explicitKeys = "queues:\n  ? a\n  ? b\n";
    Path file = Files.writeString(directory.resolve("rules.yaml"), explicitKeys);

    Change change = apply(open(file), edit("set a max_concurrency 1"));

    assertThat(change.notStored()).contains("cannot be written");
    assertThat(limitOf(change.rules())).isEqualTo(1);
    assertThat(file).hasContent(explicitKeys);
  }

  private String edited(String before, String command) throws Exception {
    Path file = Files.writeString(directory.resolve("rules.yaml"), before.replace('¶', '\n'));
    assertThat(apply(open(file), edit(command)).notStored()).isNull();
    return Files.readString(file).replace('\n', '¶');
  }
}
