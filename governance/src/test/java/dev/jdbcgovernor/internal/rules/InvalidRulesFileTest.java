package dev.jdbcgovernor.internal.rules;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In the tables, ¶ is a line break. */
class InvalidRulesFileTest {
  @TempDir Path directory;

  @Test
  void namesFileLineCauseAndNearestKey() throws IOException {
    assertThat(problemIn("queues:¶  reports:¶    max_concurency: 2"))
        .isEqualTo(
            "rules.yaml:3: unknown key \"max_concurency\" in queue \"reports\";"
                + " did you mean \"max_concurrency\"?");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          queus: {}                                       | 1 | did you mean "queues"?
          zzz: 1                                          | 1 | expected one of log_min_duration_ms, queues, warehouses, pool, tables, statistics, blocks
          just some text                                  | 1 | the rules file must be a mapping
          queues:¶- a                                     | 2 | queues must be a mapping of "key: value" entries, not a list
          queues:¶ a: {}¶ a: {}                           | 3 | repeated key "a" in queues; the first is on line 2
          queues:¶ a: {}¶ A: {}                           | 3 | queue "A" is defined twice
          queues: {' ': {}}                               | 1 | a queue needs a name
          queues: {[a]: {}}                               | 1 | a key in queues must be a single value
          queues:¶ a:¶  classifers: {}                    | 3 | did you mean "classifiers"?
          queues:¶ a:¶  max_queue_size: 1¶  MAX_QUEUE_SIZE: 2 | 4 | repeated key "max_queue_size" in queue "a"
          queues:¶ a:¶  max_queue_size: -2                | 3 | from -1 to 2147483646, not "-2"
          queues:¶ a:¶  max_queue_size: 99999999999999999999 | 3 | from -1 to 2147483646
          queues:¶ a:¶  max_queue_size:                   | 3 | max_queue_size in queue "a" needs a value
          queues:¶ a:¶  max_queue_size: [1]               | 3 | must be a single value, not a list
          queues:¶ a:¶  queue_timeout_ms: 10s             | 3 | must be a whole number
          queues:¶ a:¶  queue_timeout_ms: 10.000          | 3 | must be a whole number
          queues:¶ Default_Queue:¶  classifiers: {c: {}}  | 3 | default_queue takes no classifiers
          queues:¶ a: {classifiers: {c: {}}}¶ b:¶  classifiers:¶   C: {} | 5 | classifier "C" is already in queue "a"
          queues: {a: {}}¶warehouses:¶ init_warehouse: {} | 3 | "init_warehouse" is defined twice
          warehouses: {INIT_WAREHOUSE: {}}¶queues:¶ a: {} | 3 | "init_warehouse" is defined twice
          warehouses:¶ etl: {queue: {}}                   | 2 | in warehouse "etl"; did you mean "queues"?
          tables:¶ a.b.c.d: {}                            | 2 | malformed table name "a.b.c.d"
          tables:¶ t: {}¶ T: {}                           | 3 | table "T" is labelled twice
          tables:¶ t: {storage_mode: cool}                | 2 | unknown storage mode "cool" in table "t"; did you mean "cold"?
          tables:¶ *_log: {storage_mode: cold}            | 2 | quote a table pattern that starts with *
          log_min_duration_ms: -2                         | 1 | from -1 to 2147483646
          queues: {a: {query_priority_when_using_serverless_computing: 6}} | 1 | from 1 to 5
          blocks:¶ 123: 2030-01-01T00:00:00Z              | 2 | 32 hexadecimal digits
          blocks:¶ 0123456789abcdef0123456789abcdef: 2030-01-01T00:00:00 | 2 | a date and time with its offset
          statistics: {analyze_scale_factor: 10%}         | 1 | must be a number from 0 to 100
          statistics: {analyze_predicate_column_threshold: 10001} | 1 | from 0 to 10000
          queues:¶ a: {max_queue_size: 1¶tables: {}       | 3 | invalid YAML
          queues:¶\ta: {}                                 | 2 | TAB
          queues: {}¶---¶tables: {}                       | 3 | a second YAML document
          queues:¶ a: !!java.util.Date {}                 | 2 | the YAML tag !!java.util.Date is not allowed
          queues:¶ a: {max_queue_size: !env SIZE}         | 2 | the YAML tag !env is not allowed
          queues:¶ a: &a {<<: *a}                         | 2 | an alias refers to its own anchor
          queues:¶ a: {<<: 1}                             | 2 | must be a mapping
          """)
  void refusesAFile(String yaml, int line, String cause) throws IOException {
    assertThat(problemIn(yaml)).startsWith("rules.yaml:" + line + ": ").contains(cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          priority: 0                 | from 1 to 100
          priority: 101               | from 1 to 100
          read_tables: t              | did you mean "read_table"?
          command_tag: SELCT          | unknown command tag "SELCT" in classifier "c"; did you mean "SELECT"?
          command_tag: SELECT, INSERT | one value or a list
          engine_type: hive           | did you mean "HiveQE"?
          storage_mode: frozen        | expected one of hot, cold
          digest: abc123              | 32 hexadecimal digits
          write_table: public.        | malformed table name "public."
          user_name:                  | needs a value; to match any, leave the condition out
          user_name: []               | needs a value
          user_name: ''               | needs a value
          user_name: [ann, null]      | needs a value
          user_name: {ann: 1}         | must be a single value, not a mapping
          user_name: ann, bob         | one value or a list
          user_name: '"ann'           | double quotes around all of it or none
          user_name: etl_*            | * is a wildcard only in table names
          """)
  void refusesAClassifier(String entry, String cause) throws IOException {
    assertThat(problemIn("queues:¶ q:¶  classifiers:¶   c:¶    " + entry))
        .startsWith("rules.yaml:5: ")
        .contains("classifier \"c\"", cause);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " ¶", "# nothing yet¶", "---¶", "null", "{}", "queues:¶#  a: {}"})
  void anEmptyFileNeverMeansNoRules(String yaml) throws IOException {
    assertThat(problemIn(yaml))
        .isEqualTo("rules.yaml:1: the file is empty; to have no rules, write \"queues: {}\"");
  }

  @Test
  void refusesOtherEncodings() throws IOException {
    assertThat(problemIn("queues: {zoë: {}}".getBytes(ISO_8859_1))).contains("not valid UTF-8");
    assertThat(problemIn("queues: {}".getBytes(UTF_16LE))).contains("U+0000", "UTF-8");
  }

  @Test
  void refusesWhatIsNoFile() {
    assertThat(problemAt("absent.yaml"))
        .isEqualTo("absent.yaml: no such file: " + Path.of("absent.yaml").toAbsolutePath());
    assertThat(problemAt(directory.toString())).contains("is a directory");
    assertThat(problemAt("classpath:absent.yaml")).contains("no such resource");
    assertThat(problemAt("a\0b")).contains("cannot read the file");
  }

  @Test
  void limitsSizeAndNesting() throws IOException {
    assertThat(problemIn("#".repeat(5 << 20))).contains("limit of 4 MiB");
    assertThat(problemIn("queues: " + "x".repeat(3 << 20))).contains("limit of 1000 characters");
    assertThat(problemIn("queues: " + "[".repeat(100_000))).contains("limit of 32 levels");
    assertThat(problemIn("queues: [" + "a, ".repeat(300_000) + "]")).contains("limit of 250000");
  }

  @Test
  void limitsHoldWithAliasesWrittenOut() throws IOException {
    var doubling = new StringBuilder("queues:¶ q0: &q0 {}¶");
    var chain = new StringBuilder(doubling);
    for (int i = 1; i < 100; i++) {
      doubling.append(" q%d: &q%d {<<: [*q%d, *q%3$d, *q%3$d]}¶".formatted(i, i, i - 1));
      chain.append(" q%d: &q%d {<<: *q%d}¶".formatted(i, i, i - 1));
    }

    assertThat(problemIn(doubling.toString())).contains("limit of 250000");
    assertThat(problemIn(chain.toString())).contains("limit of 32 levels");
  }

  private String problemIn(String yaml) throws IOException {
    return problemIn(yaml.replace('¶', '\n').getBytes(UTF_8));
  }

  private String problemIn(byte[] content) throws IOException {
    String file = Files.write(directory.resolve("rules.yaml"), content).toString();
    return problemAt(file).replace(file, "rules.yaml");
  }

  private String problemAt(String location) {
    ClassLoader loader = getClass().getClassLoader();
    return assertThrows(InvalidRulesException.class, () -> RulesFile.read(location, loader))
        .getMessage();
  }
}
