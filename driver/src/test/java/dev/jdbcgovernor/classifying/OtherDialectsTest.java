package dev.jdbcgovernor.classifying;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jdbcgovernor.support.Governed;
import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** SQL that only another database accepts still meets the rules for its tables. */
class OtherDialectsTest {
  private static final String RULES =
      """
      queues:
        closed:
          max_concurrency: 0
          max_queue_size: 0
          classifiers:
            reads: {read_table: orders, command_tag: [SELECT, INSERT]}
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
      SQLITE | SELECT id AS [Bob's total] FROM orders
      SQLITE | SELECT 1 /* a /* b */ FROM [orders]
      SQLITE | INSERT OR REPLACE INTO archive SELECT id FROM orders NOT INDEXED
      SQLITE | CREATE TEMP VIEW v AS SELECT id FROM orders; SELECT id FROM v
      DUCKDB | FROM orders
      DUCKDB | INSERT INTO archive FROM orders
      DUCKDB | SELECT 1 /* a /* b */ it's */, ['x]'] FROM orders
      DUCKDB | SELECT (FROM orders SELECT max(id))
      """)
  void runsOnTheBareDriverAndIsRefusedByTheGovernor(Engine engine, String sql) throws Exception {
    try (TestDatabase db = engine.create();
        Governed governed = WayIn.PREFIX.open(db, RULES);
        Connection connection = governed.connect()) {
      db.execute("CREATE TABLE orders (id INT)", "CREATE TABLE archive (id INT)", sql);

      assertThatThrownBy(() -> Sql.run(connection, sql))
          .isInstanceOfSatisfying(
              SQLException.class, refusal -> assertThat(refusal.getSQLState()).isEqualTo("53400"));
    }
  }
}
