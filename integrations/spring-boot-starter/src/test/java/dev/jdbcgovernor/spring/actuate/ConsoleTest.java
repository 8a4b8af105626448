package dev.jdbcgovernor.spring.actuate;

import static dev.jdbcgovernor.spring.WebApp.EXPOSED;
import static dev.jdbcgovernor.spring.WebApp.eventually;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.spring.WebApp;
import dev.jdbcgovernor.testing.Browser;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The console in Chromium. It leaves a screenshot in {@code target/console.png}. */
class ConsoleTest {
  private static final String MARKUP = "<img src=x onerror=alert(1)>";
  private static final String UPDATE = "UPDATE t SET b = 'secret' WHERE \"" + MARKUP + "\" = 1";
  private static final String QUEUE_NAMES = "#queues h3";
  private static final String FIRST_QUEUE = "#queues .rows > :first-child > :first-child";

  private static Browser browser;
  private TestDatabase db;
  private WebApp app;

  @BeforeAll
  static void startBrowser() throws Exception {
    browser = Browser.start();
  }

  @AfterAll
  static void closeBrowser() {
    if (browser != null) {
      browser.close();
    }
  }

  @BeforeEach
  void openTheConsole() throws Exception {
    db = Engine.H2.create();
    db.execute("CREATE TABLE t (\"" + MARKUP + "\" int, b text)", "INSERT INTO t VALUES (1, '')");
    app =
        new WebApp(
            db,
            EXPOSED,
            "spring.application.name=" + MARKUP,
            "server.servlet.context-path=/shop",
            "management.endpoints.web.base-path=/manage");
    browser.open(app.url("/shop/manage/governor/console"));
    awaitTexts(QUEUE_NAMES, "writes", "default_queue");
  }

  @AfterEach
  void closeTheApplication() throws Exception {
    browser.open("about:blank");
    browser.errors();
    app.close();
    db.close();
  }

  @Test
  void itShowsAJamAndItsEndWithSqlAndNamesAsText() throws Exception {
    app.governor().execute("CALL hg_create_query_queue('x" + MARKUP + "')");
    try (Jam jam = new Jam(db, app, UPDATE)) {
      awaitTexts(
          FIRST_QUEUE,
          "writes queueing 1 / 1 running 2 / 2 waiting 1 refused Refused: 1 queue full");
      awaitTexts("#activity .badge", "running", "waiting", "waiting");
      assertThat(browser.texts("#activity .sql")).allMatch(sql -> sql.contains(MARKUP));
      assertThat(lastCharted("waiting")).isEqualTo(2L);
      assertThat(lastCharted("limit")).isEqualTo(1L);
      browser.screenshot(Path.of("target", "console.png"));
    }
    awaitTexts("#activity .scroll", "No statement runs or waits in a queue.");
    eventually(() -> assertThat(browser.texts("#predicate-columns td")).contains(MARKUP, "filter"));
    app.jdbc().execute("ANALYZE (PREDICATE) t");

    eventually(() -> assertThat(browser.texts("#analyze-runs td")).contains("manual", "done"));
    assertThat(browser.texts("#digests .sql").get(0)).startsWith("UPDATE").contains(MARKUP);
    assertThat(lastCharted("waiting")).isEqualTo(0L);
    assertThat(browser.texts(QUEUE_NAMES)).contains("x" + MARKUP);
    assertThat(browser.texts("#application")).containsExactly(MARKUP);
    assertThat(browser.texts("img")).isEmpty();
    assertThat(browser.texts("main").get(0)).doesNotContain("secret", "undefined", "NaN");
    assertThat(browser.errors()).isEmpty();
    assertThat(
            (List<?>)
                browser.evaluate(
                    "return performance.getEntriesByType('resource').map(r => r.name)"))
        .isNotEmpty()
        .allMatch(url -> url.toString().startsWith(app.url("/shop/manage/governor")));
  }

  @Test
  void itShowsWhoHoldsAConnectionWithoutUsingIt() throws Exception {
    try (Governor.Scope job = Governor.tag("job", MARKUP);
        Connection idle = app.context.getBean(DataSource.class).getConnection()) {
      awaitTexts("#connections .badge", "idle");
      idle.setAutoCommit(false);
      idle.createStatement().execute(UPDATE);

      awaitTexts("#connections .badge", "idle in transaction");
      assertThat(browser.texts("#connections td"))
          .contains(MARKUP)
          .anyMatch(text -> text.startsWith("UPDATE"));
      eventually(() -> assertThat(browser.texts("#callers td")).startsWith(MARKUP));
      eventually(() -> assertThat(browser.texts("#pools td")).contains("no wait", "1 / 10"));
      assertThat(browser.texts("img")).isEmpty();
      assertThat(browser.texts("main").get(0)).doesNotContain("secret", "undefined", "null", "NaN");
    }
    awaitTexts("#connections .scroll", "No connection is borrowed.");
    assertThat(browser.errors()).isEmpty();
  }

  @Test
  void amongManyQueuesItKeepsTheOneInTroubleAndTheFilterFindsTheOthers() throws Exception {
    app.governor().execute(forTwentyQueues("CALL hg_create_query_queue('a%02d', 0, 0)"));
    try (Jam jam = new Jam(db, app, UPDATE)) {
      eventually(() -> assertThat(browser.texts(QUEUE_NAMES)).hasSize(12).contains("writes"));
    }
    assertThat(browser.texts("#queues > .note").get(0)).startsWith("10 more");

    browser.find("#filter").sendKeys("A19");
    awaitTexts("#queues .title", "a19 closed");
    app.governor().execute(forTwentyQueues("CALL hg_drop_query_queue('a%02d')"));

    awaitTexts("#queues > .note", "No queue matches the filter.");
    assertThat(browser.texts("canvas")).isEmpty();
    assertThat(browser.errors()).isEmpty();
  }

  @Test
  void itHoldsStillWhenPausedAndSaysWhenItIsNoLongerLive() throws Exception {
    String digest = "9f86d081884c7d659a2feaa0c55ad015";
    browser.find("#pause").click();
    app.governor()
        .execute(
            "CALL hg_set_query_queue_property('writes', 'max_concurrency', 0);"
                + ("GOVERNOR BLOCK '" + digest + "' FOR 30m"));
    eventually(
        () ->
            assertThat(
                    browser.evaluate(
                        "return [...queues.all.values()].some(q => q.now.limit === 0)"))
                .isEqualTo(true));
    assertThat(browser.texts("#status, #queues .badge"))
        .containsExactly("Paused", "no wait", "no limit");

    browser.find("#pause").click();
    awaitTexts("#status, #queues .badge", "Live", "paused", "no limit");
    assertThat(browser.texts("#facts").get(0)).contains("Blocked until", digest);

    app.close();
    awaitTexts("#status", "Not live");
    assertThat(browser.texts("#problem").get(0)).contains("Last heard at");
  }

  private static String forTwentyQueues(String command) {
    return IntStream.range(0, 20).mapToObj(command::formatted).collect(joining(";"));
  }

  private static Object lastCharted(String line) {
    return browser.evaluate(
        """
        const [chart] = [...queues.all.values()].find(queue => queue.now.name === 'writes').charts;
        return chart.plot.data[1 + chart.lines.findIndex(line => line.key === arguments[0])].at(-1)""",
        line);
  }

  private static void awaitTexts(String selector, String... texts) {
    eventually(() -> assertThat(browser.texts(selector)).containsExactly(texts));
  }
}
