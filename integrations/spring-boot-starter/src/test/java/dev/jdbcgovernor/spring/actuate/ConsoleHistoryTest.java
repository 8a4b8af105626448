package dev.jdbcgovernor.spring.actuate;

import static dev.jdbcgovernor.spring.WebApp.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jdbcgovernor.AdviceSnapshot;
import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.IncidentSnapshot;
import dev.jdbcgovernor.LoadSnapshot;
import dev.jdbcgovernor.LoadSnapshot.Load;
import dev.jdbcgovernor.spring.GovernedPools;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;

/** The console of an application that has run for an hour, with an incident 40 minutes ago. */
class ConsoleHistoryTest extends ConsoleFixture {
  private static final long MINUTE = 60_000;
  private static final String ACTION = "queues:\n  slow: {} # " + MARKUP;
  private static final AtomicInteger ADVICE_CALLS = new AtomicInteger();

  /** Stages the past, since no test can wait for it. */
  static class AnHourOld {
    @Bean
    @Primary
    NumberedGovernors staged(GovernedPools pools, DataSource started) {
      long start = System.currentTimeMillis() - 40 * MINUTE;
      MethodInterceptor past =
          call ->
              switch (call.getMethod().getName()) {
                case "timeline" -> timeline(start);
                case "getIncidents" ->
                    List.of(
                        new IncidentSnapshot(
                            start, start + MINUTE, false, List.of(), 0, 0, "Trouble."));
                case "advise" -> {
                  ADVICE_CALLS.incrementAndGet();
                  yield List.of(new AdviceSnapshot("rule", MARKUP, "It was slow.", ACTION));
                }
                default -> call.proceed();
              };
      ProxyFactory factory = new ProxyFactory(pools.governors().get(0));
      factory.addAdvice(past);
      List<Governor> one = List.of((Governor) factory.getProxy());
      return new NumberedGovernors(() -> one);
    }

    private static List<LoadSnapshot> timeline(long incident) {
      return IntStream.iterate(-1200, second -> second + 10)
          .mapToLong(second -> incident + second * 1000L)
          .takeWhile(at -> at <= System.currentTimeMillis())
          .mapToObj(
              at -> {
                int waiting = at > incident && at <= incident + MINUTE ? 17 : 3;
                Load load = new Load("init_warehouse", "writes", 1, 1, waiting, 0, 0, 0, 0, 0);
                return new LoadSnapshot(at, 10_000, List.of(load));
              })
          .toList();
    }
  }

  @BeforeEach
  void open() throws Exception {
    startOnH2(AnHourOld.class);
  }

  @Test
  void everyPeriodHasATimeAxisAndTheReadingHasItsTime() {
    for (int width : new int[] {360, 950, 1280}) {
      browser.resize(width, 900);
      for (String seconds : List.of("3600", "900", "300")) {
        browser.find("#period option[value='" + seconds + "']").click();
        eventually(
            () ->
                assertThat(
                        (List<?>)
                            browser.evaluate(
                                "return [...queueRows.rows.values()][0].charts[0].plot.axes[0]._values"))
                    .hasSizeGreaterThan(1)
                    .allMatch(label -> label.toString().matches("\\d\\d:\\d\\d(:\\d\\d)?")));
      }
    }

    eventually(
        () -> {
          browser.evaluate("byId('queues').scrollIntoView(); return 0");
          browser.actions().moveToElement(browser.find("#queues .u-over")).perform();
          assertThat(browser.texts("#queues figcaption").get(0))
              .matches("\\d\\d:\\d\\d:\\d\\d running 1 waiting 3 limit 1");
        });
    assertThat(browser.texts("#pools figcaption b")).allMatch(time -> time.contains(":"));
    assertThat(browser.errors()).isEmpty();
  }

  @Test
  void adviceIsWorkedOutOnlyOnRequestAndItsActionCanBeCopied() {
    recordToasts();
    eventually(() -> assertThat(browser.texts("main .scroll")).doesNotContain(""));
    assertThat(ADVICE_CALLS).hasValue(0);

    click("#advice h2 button");

    awaitTexts("#advice article :is(.badge, h3, p)", "rule", MARKUP, "It was slow.");
    click("#advice article button");
    // The filter has one line.
    assertThat(pasteCopied("Copied the action")).isEqualTo(ACTION.replace('\n', ' '));
    assertThat(browser.texts("img")).isEmpty();
    assertThat(ADVICE_CALLS).hasValue(1);
  }

  @Test
  void itOpensOnThePeriodOfTheLatestIncidentAndShowsThatAloneOnAClick() {
    assertThatThrownBy(() -> app.jdbc().execute("SELECT no_such_column FROM t")).isNotNull();
    load();
    assertThat(browser.find("#period").getDomProperty("value")).isEqualTo("3600");
    assertThat(charted("queues", "waiting")).hasSizeGreaterThan(300).contains(17L);
    awaitTexts("#query-log .badge", "failed");

    click("#story button");

    eventually(
        () -> assertThat(browser.texts("#query-log .scroll").get(0)).contains("no entry from"));
    assertThat(charted("queues", "waiting"))
        .containsExactly(3L, 3L, 17L, 17L, 17L, 17L, 17L, 17L, 3L);

    browser.find("#period option[value='300']").click();
    awaitTexts("#query-log .badge", "failed");
    assertThat(charted("queues", "waiting")).containsOnly(3L);
  }
}
