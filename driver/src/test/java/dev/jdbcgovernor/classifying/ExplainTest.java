package dev.jdbcgovernor.classifying;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jdbcgovernor.support.Governed;
import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.Matrix;
import dev.jdbcgovernor.testing.TestDatabase;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ExplainTest {
  private static final String RULES =
      """
      queues:
        reports: {max_concurrency: 0, classifiers: {scans: {read_table: orders}}}
      """;

  static Stream<Arguments> everywhere() {
    return Matrix.engines().stream()
        .flatMap(engine -> Stream.of(WayIn.values()).map(way -> Arguments.of(engine, way)));
  }

  @ParameterizedTest
  @MethodSource("everywhere")
  void answersWithOneRowAndRunsNothing(Engine engine, WayIn way) throws SQLException {
    try (TestDatabase db = engine.create();
        Governed governed = way.open(db, RULES);
        Connection connection = governed.connect();
        PreparedStatement explain =
            connection.prepareStatement(
                "governor explain DELETE FROM t WHERE id IN (SELECT id FROM orders WHERE id > ?)")) {
      explain.setInt(1, 5);

      assertThat(explain.execute()).isTrue();
      ResultSet row = explain.getResultSet();
      assertThat(row.getStatement()).isSameAs(explain);
      assertThat(row.next()).isTrue();
      assertThat(
              List.of(
                  row.getString(1), row.getString("QUERY_QUEUE"), row.getObject(3, String.class)))
          .containsExactly("init_warehouse", "reports", "scans");
      assertThat(row.getString("write_tables")).endsWithIgnoringCase(".t");
      assertThat(row.next()).isFalse();
      assertThat(explain.getMoreResults()).isFalse();
      assertThat(explain.getUpdateCount()).isEqualTo(-1);
      assertThat(row.isClosed()).isTrue();
    }
  }

  @Test
  void unparsedSqlKeepsItsTagAndQueue() throws SQLException {
    try (TestDatabase db = Engine.H2.create();
        Governed governed = WayIn.PREFIX.open(db, RULES);
        Connection connection = governed.connect()) {
      Map<String, String> row = Sql.explain(connection, "SELECT FROM FROM orders WITH WITH");

      assertThat(row.keySet())
          .containsExactly(
              "warehouse",
              "query_queue",
              "classifier",
              "command_tag",
              "digest",
              "read_tables",
              "write_tables",
              "predicate_columns",
              "parsed");
      assertThat(row)
          .containsEntry("parsed", "false")
          .containsEntry("command_tag", "SELECT")
          .containsEntry("query_queue", "reports");
      assertThatThrownBy(() -> Sql.run(connection, "GOVERNOR EXPLIAN SELECT 1"))
          .hasMessageContaining("GOVERNOR EXPLAIN");
    }
  }
}
