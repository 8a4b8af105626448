package dev.jdbcgovernor.analyzing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.support.CapturedSpans;
import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.StaleStatistics;
import dev.jdbcgovernor.testing.TestDatabase;
import io.opentelemetry.sdk.trace.data.SpanData;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The query after a load gets the plan that it would get after an ANALYZE by hand. */
class StaleStatisticsTest extends AnalyzeFixture {

  static Stream<Arguments> scripts() {
    return Stream.of(StaleStatistics.values())
        .flatMap(
            script ->
                Stream.of(
                    Arguments.of(script, WayIn.PREFIX, false),
                    Arguments.of(script, WayIn.WRAPPED_POOL, true)));
  }

  @ParameterizedTest
  @MethodSource("scripts")
  void theQueryWaitsForItsStatistics(StaleStatistics script, WayIn way, boolean asAnotherRole)
      throws SQLException {
    List<String> setup = script.section("setup");
    create(
        Engine.POSTGRESQL,
        setup.stream()
            .filter(sql -> !StaleStatistics.belongsToSession(sql))
            .toArray(String[]::new));
    TestDatabase user = asAnotherRole ? db.asNewUser() : db;
    StaleStatistics.installFunction(db, user.user());
    open(way, user, script.rules(asAnotherRole).replace("{", "{" + PATIENT + ", "));
    run(setup.stream().filter(StaleStatistics::belongsToSession).toArray(String[]::new));
    run(script.section("load").toArray(String[]::new));
    String query = script.section("query").get(0);

    run(query);

    assertThat(log()).isNotEmpty().allMatch(entry -> entry.endsWith(" done"));
    assertThat(Sql.column(connection, "EXPLAIN " + query))
        .noneMatch(line -> line.contains("Nested Loop"));
    if (script == StaleStatistics.WIDE_TENANT) {
      assertThat(log())
          .containsExactlyInAnyOrder(
              "w_orders(tenant_id,order_no,amount) bulk_change done",
              "w_payments(tenant_id,order_no,paid) bulk_change done");
    }
  }

  @Test
  void theWaitIsASpan() throws Exception {
    create(Engine.POSTGRESQL, table("t"));
    open(WayIn.PREFIX, "");
    run(load("t", 5000));

    try (CapturedSpans spans = new CapturedSpans()) {
      spans.inRequest(() -> Sql.column(connection, join("t")));

      SpanData wait = spans.named("governor analyze wait");
      assertThat(CapturedSpans.attribute(wait, "governor.tables")).endsWith(".public.t");
      assertThat(CapturedSpans.attribute(wait, "governor.digest")).isNotEmpty();
    }
  }
}
