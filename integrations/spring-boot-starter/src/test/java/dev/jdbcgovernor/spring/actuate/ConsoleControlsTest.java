package dev.jdbcgovernor.spring.actuate;

import static dev.jdbcgovernor.spring.WebApp.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.DigestSnapshot;
import dev.jdbcgovernor.Governor;
import java.sql.Connection;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** The console under the mouse, the keyboard and a finger. */
class ConsoleControlsTest extends ConsoleFixture {
  private static final String LONG_UPDATE = UPDATE + " AND length(b) >= 0".repeat(12);

  @BeforeEach
  void open() throws Exception {
    startOnH2();
  }

  @Test
  void aPauseHoldsEveryFigureAlsoUnderTheFilterAndResumeLetsASelectionGo() throws Exception {
    runAndAwaitDigest();
    click("#pause");
    List<String> before = browser.texts("main");
    app.jdbc().update(LONG_UPDATE);
    app.governor()
        .execute(
            "GOVERNOR SET writes.max_concurrency = 0; GOVERNOR BLOCK '%s' FOR 30m"
                .formatted(digest().digest()));
    // An answer that was under way at the click must not count either.
    browser.evaluate("return refreshOverview().then(() => refreshTable('digests')).then(() => 0)");

    filter("writes");
    assertThat(browser.texts("#status, #queues .badge")).containsExactly("Paused", "no wait");
    filter("");
    assertThat(browser.texts("main")).isEqualTo(before);

    select("#digests .id code");
    click("#pause");
    awaitTexts("#status, #queues .badge", "Live", "paused", "no limit");
    awaitTexts("#digests td:nth-child(2)", "2");
    assertThat(browser.texts("#facts").get(0)).contains("Blocked until", digest().digest());

    app.close();
    awaitTexts("#status", "Not live");
    assertThat(browser.texts("#problem").get(0)).contains("Last heard at");
  }

  @Test
  void aDragSelectsLiveSqlAndThePageSaysThatThisPartIsHeld() throws Exception {
    try (Connection held = app.context.getBean(DataSource.class).getConnection()) {
      held.createStatement().execute(LONG_UPDATE);
      load();
      awaitAllTables();

      select("#connections .sql code");

      assertThat(digest().query())
          .contains((String) browser.evaluate("return getSelection().toString()"));
      awaitTexts("#status", "Partly held");
      assertThat(browser.texts("#connections .held")).hasSize(1);
    }
    awaitTexts("#pools .holders", "Nobody holds a connection.");
    assertThat(browser.texts("#connections .sql code")).hasSize(1);

    browser.actions().sendKeys(Keys.ESCAPE).perform();
    awaitTexts("#status, #connections .scroll", "Live", "No connection is borrowed.");
  }

  @Test
  void theKeyboardOpensAndCopiesTheSqlAndTheDigest() throws Exception {
    runAndAwaitDigest();
    recordToasts();

    tabIntoDigests(1);
    awaitTexts("#status", "Partly held");
    browser.actions().sendKeys(Keys.TAB, Keys.ENTER).perform();
    assertThat(isSqlCutOff()).isFalse();
    tabIntoDigests(1);
    browser.actions().sendKeys(Keys.ENTER).perform();
    assertThat(pasteCopied("Copied the SQL")).isEqualTo(digest().query());

    // This is what a page has that comes over plain HTTP from another host.
    browser.evaluate("return delete Navigator.prototype.clipboard");
    tabIntoDigests(3);
    browser.actions().sendKeys(Keys.SPACE).perform();
    assertThat(pasteCopied("Copied the digest")).isEqualTo(digest().digest());
  }

  @Test
  void theFilterLinksQueuesTablesCallersAndDigests() throws Exception {
    db.execute("CREATE TABLE invoices (a int)");
    app.jdbc().update("UPDATE invoices SET a = 1");
    try (Governor.Scope route = Governor.tag("route", "/lookup");
        Connection held = app.context.getBean(DataSource.class).getConnection()) {
      held.createStatement().execute("SELECT b FROM t");
      load();
      eventually(() -> assertThat(browser.texts("#digests .sql")).hasSize(2));

      for (String text : List.of("writes", "invoices")) {
        filter(text);
        assertThat(browser.texts(QUEUE_NAMES + ", #digests .sql"))
            .containsExactly("writes", "UPDATE invoices SET a = ?");
      }
      click("#pools .holder button");
      awaitTexts(QUEUE_NAMES + ", #digests .sql", "default_queue", "SELECT b FROM t");
    }
  }

  @Test
  void onAPhoneChartsHaveTitlesAndSqlOpensAndFolds() throws Exception {
    browser.resize(360, 740);
    runAndAwaitDigest();

    assertThat(browser.texts("#queues .row:first-child figcaption b"))
        .containsExactly("Statements", "Per second", "Mean time");
    assertThat(isSqlCutOff()).isTrue();
    click("#digests .fold");
    assertThat(isSqlCutOff()).isFalse();
    app.jdbc().update(LONG_UPDATE);
    awaitTexts("#digests td:nth-child(2)", "2");
    assertThat(isSqlCutOff()).isFalse();
    click("#digests .fold");
    assertThat(isSqlCutOff()).isTrue();
    assertThat(browser.evaluate("return document.documentElement.scrollWidth <= 360"))
        .isEqualTo(true);
  }

  private void runAndAwaitDigest() {
    app.jdbc().update(LONG_UPDATE);
    load();
    awaitTexts("#digests td:nth-child(2)", "1");
    awaitAllTables();
  }

  private void awaitAllTables() {
    eventually(() -> assertThat(browser.texts("main .scroll")).doesNotContain(""));
  }

  private DigestSnapshot digest() {
    return app.governor().getDigests().get(0);
  }

  private boolean isSqlCutOff() {
    return (boolean)
        browser.evaluate(
            "const sql = document.querySelector('#digests .sql code');"
                + "return sql.scrollWidth > sql.clientWidth");
  }

  private void tabIntoDigests(int times) {
    browser.find("nav a[href='#digests']").sendKeys(Keys.ENTER);
    browser.actions().sendKeys(Keys.TAB.toString().repeat(times)).perform();
  }

  /** Drags over a text so slowly that the page refreshes while the button is down. */
  private void select(String selector) {
    List<?> at =
        (List<?>)
            browser.evaluate(
                """
                const node = document.querySelector(arguments[0]);
                node.scrollIntoView({block: 'center'});
                const {left, top, width} = node.getBoundingClientRect();
                return [Math.round(left + width / 5), Math.round(top) + 9]""",
                selector);
    browser
        .actions()
        .moveToLocation(((Long) at.get(0)).intValue(), ((Long) at.get(1)).intValue())
        .clickAndHold()
        .pause(1500)
        .moveByOffset(20, 0)
        .moveByOffset(20, 0)
        .release()
        .perform();
    assertThat(browser.evaluate("return getSelection().isCollapsed")).isEqualTo(false);
  }
}
