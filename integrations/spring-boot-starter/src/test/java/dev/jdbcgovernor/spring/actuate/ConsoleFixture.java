package dev.jdbcgovernor.spring.actuate;

import static dev.jdbcgovernor.spring.WebApp.EXPOSED;
import static dev.jdbcgovernor.spring.WebApp.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.spring.WebApp;
import dev.jdbcgovernor.testing.Browser;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.TestDatabase;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.openqa.selenium.Keys;
import org.openqa.selenium.StaleElementReferenceException;

/** An application for each test, with its console in Chromium. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ConsoleFixture {
  static final String MARKUP = "<img src=x onerror=alert(1)>";
  static final String UPDATE = "UPDATE t SET b = 'secret' WHERE \"" + MARKUP + "\" = 1";
  static final String QUEUE_NAMES = "#queues h3";

  Browser browser;
  TestDatabase db;
  WebApp app;

  @BeforeAll
  void startBrowser() throws Exception {
    browser = Browser.start();
  }

  @AfterAll
  void closeBrowser() {
    if (browser != null) {
      browser.close();
    }
  }

  @AfterEach
  void closeTheApplication() throws Exception {
    browser.open("about:blank");
    browser.resize(1280, 900);
    browser.errors();
    app.close();
    db.close();
  }

  void startOnH2(Class<?>... beans) throws Exception {
    db = Engine.H2.create();
    db.execute("CREATE TABLE t (\"" + MARKUP + "\" int, b text)", "INSERT INTO t VALUES (1, '')");
    start(List.of(beans));
  }

  void start(List<Class<?>> beans, String... properties) {
    Stream<String> usual =
        Stream.of(
            EXPOSED,
            "spring.application.name=" + MARKUP,
            "server.servlet.context-path=/shop",
            "management.endpoints.web.base-path=/manage");
    app = new WebApp(db, beans, Stream.concat(usual, Stream.of(properties)).toArray(String[]::new));
    load();
  }

  void load() {
    browser.open(app.url("/shop/manage/governor/console"));
    awaitTexts("#status", "Live");
  }

  void awaitTexts(String selector, String... texts) {
    eventually(() -> assertThat(browser.texts(selector)).containsExactly(texts));
  }

  /** The live page may replace an element between its look-up and the click. */
  void click(String selector) {
    eventually(
        () -> {
          assertThat(browser.texts(selector)).isNotEmpty();
          try {
            browser.evaluate(
                "arguments[0].scrollIntoView({block: 'center'}); return 0", browser.find(selector));
            browser.find(selector).click();
          } catch (StaleElementReferenceException replaced) {
            throw new AssertionError(replaced);
          }
        });
  }

  void filter(String text) {
    browser.find("#filter").sendKeys(Keys.chord(Keys.CONTROL, "a"), Keys.BACK_SPACE, text);
  }

  /** Reads the clipboard as a user would, by pasting it into the filter. */
  String pasteCopied(String what) {
    eventually(() -> assertThat(browser.evaluate("return toasts")).asString().contains(what));
    filter(Keys.chord(Keys.CONTROL, "v"));
    String pasted = browser.find("#filter").getDomProperty("value");
    filter("");
    return pasted;
  }

  /** A toast goes away by itself, and a slow test could miss it. */
  void recordToasts() {
    browser.evaluate(
        """
        window.toasts = [];
        new MutationObserver(() => toasts.push(byId('toast').textContent))
            .observe(byId('toast'), {childList: true});
        return 0""");
  }

  /** The values of one line in a section's first row. */
  List<Object> charted(String section, String line) {
    Object values =
        browser.evaluate(
            """
            const [{charts}] = [...(arguments[0] === 'pools' ? poolRows : queueRows).rows.values()]
                .filter(({node}) => !node.previousSibling);
            const index = chart => chart.lines.findIndex(([label]) => label === arguments[1]);
            const chart = charts.find(each => index(each) >= 0);
            return chart.plot.data[1 + index(chart)].filter(value => value !== null)""",
            section,
            line);
    return List.copyOf((List<?>) values);
  }
}
