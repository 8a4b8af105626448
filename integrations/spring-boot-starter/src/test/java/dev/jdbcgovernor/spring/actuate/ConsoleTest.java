package dev.jdbcgovernor.spring.actuate;

import static dev.jdbcgovernor.spring.WebApp.eventually;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.testing.Engine;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.TraceFlags;
import io.opentelemetry.api.trace.TraceState;
import io.opentelemetry.context.Scope;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

/** What the console shows. It leaves a screenshot in {@code target/console.png}. */
class ConsoleTest extends ConsoleFixture {

  @Test
  void itShowsAJamAndItsEndWithSqlAndNamesAsText() throws Exception {
    startOnH2();
    app.governor().execute("CALL hg_create_query_queue('x" + MARKUP + "')");
    try (Jam jam = new Jam(db, app, UPDATE)) {
      awaitTexts(
          "#queues .row:first-child .summary",
          "writes queueing 1 / 1 running 2 / 2 waiting 1 refused Refused: 1 queue full");
      awaitTexts("#activity .badge", "running", "waiting", "waiting");
      assertThat(browser.texts("#activity .sql")).allMatch(sql -> sql.contains(MARKUP));
      eventually(() -> assertThat(charted("queues", "waiting")).endsWith(2L));
      assertThat(charted("queues", "limit")).endsWith(1L);
      browser.screenshot(Path.of("target", "console.png"));
    }
    awaitTexts("#activity .scroll", "No statement runs or waits in a queue.");
    eventually(() -> assertThat(browser.texts("#predicate-columns td")).contains(MARKUP, "filter"));
    app.jdbc().execute("ANALYZE (PREDICATE) t");

    eventually(() -> assertThat(browser.texts("#analyze-runs td")).contains("manual", "done"));
    assertThat(browser.texts("#digests .sql").get(0)).startsWith("UPDATE").contains(MARKUP);
    eventually(() -> assertThat(charted("queues", "waiting")).endsWith(0L));
    assertThat(browser.texts(QUEUE_NAMES)).contains("x" + MARKUP);
    assertThat(browser.texts("#application")).containsExactly(MARKUP);
    assertClean();
    assertThat(
            (List<?>)
                browser.evaluate(
                    "return performance.getEntriesByType('resource').map(r => r.name)"))
        .isNotEmpty()
        .allMatch(url -> url.toString().startsWith(app.url("/shop/manage/governor")));
  }

  @Test
  void theTopRowSaysWhoHoldsThePoolAndMarksItWhenItIsExhausted() throws Exception {
    startOnH2();
    assertThat(browser.texts("main > section:first-of-type .badge")).containsExactly("no wait");
    List<Connection> held = new ArrayList<>();
    try (Governor.Scope job = Governor.tag("job", MARKUP)) {
      DataSource pool = app.context.getBean(DataSource.class);
      held.add(pool.getConnection());
      awaitTexts("#connections .badge", "idle");
      held.get(0).setAutoCommit(false);
      held.get(0).createStatement().execute(UPDATE);

      awaitTexts("#connections .badge", "idle in transaction");
      assertThat(browser.texts("#connections td"))
          .contains(MARKUP)
          .anyMatch(text -> text.startsWith("UPDATE"));
      eventually(() -> assertThat(browser.texts("#callers td")).startsWith("1", "0", MARKUP));

      while (held.size() < 10) {
        held.add(pool.getConnection());
      }
      awaitTexts(
          "#pools .badge.bad, #pools .figures, #pools .holder > :not(.soft)",
          "exhausted",
          "10 / 10 in use 0 waiting 0 refused",
          "10",
          MARKUP);
      assertThat(browser.texts("#pools .holder").get(0)).endsWith("idle in transaction");
      assertThat(browser.evaluate("return document.title")).asString().startsWith("Pool exhausted");
      eventually(() -> assertThat(charted("pools", "in use")).endsWith(10L));
      assertClean();
    } finally {
      for (Connection connection : held) {
        connection.close();
      }
    }
    awaitTexts("#pools .holders", "Nobody holds a connection.");
  }

  @Test
  void aPageThatIsOpenedAfterwardsShowsTheIncidentAndTheQueueThatRefused() throws Exception {
    startOnH2();
    browser.open("about:blank");
    app.governor().execute(forTwentyQueues("CALL hg_create_query_queue('a%02d', 0, 0)"));
    try (Jam jam = new Jam(db, app, UPDATE);
        Governor.Scope route = Governor.tag("route", MARKUP)) {
      for (int i = 0; i < 20; i++) {
        assertThatThrownBy(() -> app.jdbc().update(UPDATE)).hasMessageContaining("is full");
      }
      eventually(
          () -> assertThat(app.governor().getIncidents()).anyMatch(it -> it.refusals() >= 20));
    }
    app.governor().execute("GOVERNOR SET writes.max_queue_size = 7");

    load();

    assertThat(browser.texts(QUEUE_NAMES)).hasSize(12).startsWith("writes");
    assertThat(browser.texts("#queues > .note").get(0)).startsWith("10 more");
    assertThat(charted("queues", "waiting")).contains(2L);
    assertThat(charted("queues", "refused")).anyMatch(rate -> ((Number) rate).doubleValue() > 0);
    assertThat(browser.texts("#story li p"))
        .anyMatch(text -> text.endsWith("writes (max_queue_size from 2 to 7)"))
        .anyMatch(text -> text.contains("queue writes.") && text.contains(MARKUP));
    eventually(
        () ->
            assertThat(browser.texts("#query-log tr"))
                .filteredOn(row -> row.contains("failed writes") && row.contains("is full"))
                .hasSize(21));
    assertClean();

    filter("A19");
    awaitTexts("#queues .title", "a19 closed");
    app.governor().execute(forTwentyQueues("CALL hg_drop_query_queue('a%02d')"));
    awaitTexts("#queues > .note", "No queue matches the filter.");
    assertThat(browser.texts("#queues canvas")).isEmpty();
  }

  @Test
  void theQueryLogHasTheTraceIdToCopy() throws Exception {
    startOnH2();
    String trace = "4bf92f3577b34da6a3ce929d0e0e4736";
    SpanContext request =
        SpanContext.create(
            trace, "00f067aa0ba902b7", TraceFlags.getSampled(), TraceState.getDefault());
    try (Scope current = Span.wrap(request).makeCurrent()) {
      assertThatThrownBy(() -> app.jdbc().execute("SELECT c FROM t"))
          .hasMessageContaining("SELECT");
    }
    load();
    recordToasts();

    click("#query-log [aria-label='Copy the trace id']");

    assertThat(pasteCopied("Copied the trace id")).isEqualTo(trace);
  }

  @Test
  void aFailedAnalyzeIsMarkedWithItsCodeAndNotItsText() throws Exception {
    db = Engine.POSTGRESQL.create();
    String function =
        "CREATE OR REPLACE FUNCTION f(a int) RETURNS int IMMUTABLE LANGUAGE plpgsql AS $$BEGIN %s; END$$";
    db.execute(
        "CREATE TABLE t WITH (autovacuum_enabled = off) AS SELECT generate_series(1, 5000) a",
        function.formatted("RETURN a"),
        "CREATE INDEX ON t (f(a))",
        function.formatted("RAISE 'secret'"));
    start(List.of(), "spring.datasource.hikari.connection-init-sql=SELECT 1");

    eventually(
        () -> {
          assertThat(app.jdbc().queryForList("SELECT a FROM t WHERE a = 7")).hasSize(1);
          assertThat(browser.texts("#analyze-runs .badge.bad")).contains("failed");
        });

    assertThat(browser.texts("#analyze-runs td")).anyMatch(text -> text.contains("P0001"));
    eventually(
        () ->
            assertThat(browser.texts("#facts .bad")).singleElement().asString().endsWith("failed"));
    assertClean();
  }

  private void assertClean() {
    assertThat(browser.texts("img")).isEmpty();
    assertThat(browser.texts("main").get(0)).doesNotContain("secret", "undefined", "null", "NaN");
    assertThat(browser.errors()).isEmpty();
  }

  private static String forTwentyQueues(String command) {
    return IntStream.range(0, 20).mapToObj(command::formatted).collect(joining(";"));
  }
}
