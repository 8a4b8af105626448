package dev.jdbcgovernor.spring;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.spring.shop.Shop;
import dev.jdbcgovernor.testing.ReportFlood;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.dao.DataAccessException;

/** Runs the snippets of docs/spring.md. */
class ManualTest {
  private static List<String> snippets(String language, String start) throws IOException {
    return Pattern.compile("(?s)```" + language + "\n(" + start + ".*?)```")
        .matcher(Files.readString(Path.of("../../docs/spring.md")))
        .results()
        .map(snippet -> snippet.group(1))
        .toList();
  }

  @Test
  void itsRulesAreValid() throws Exception {
    List<String> snippets = snippets("yaml", "governor");

    assertThat(snippets).hasSize(3);
    for (String snippet : snippets) {
      assertThat(InlineRulesTest.rulesOf(App.yaml(snippet))).isNotEqualTo(Rules.empty());
    }
  }

  @Test
  void itsJavaComesFromTests() throws IOException {
    StringBuilder tests = new StringBuilder();
    for (String module : List.of("integrations/spring-boot-starter", "checks/frameworks")) {
      try (Stream<Path> files = Files.walk(Path.of("../..", module, "src", "test", "java"))) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          tests.append(Files.readString(file).replaceAll("\\s", ""));
        }
      }
    }

    assertThat(snippets("java", ""))
        .isNotEmpty()
        .allMatch(snippet -> tests.indexOf(snippet.replaceAll("\\s", "")) >= 0);
  }

  @Test
  void thePrefixAloneRefusesAFloodAndServesLookups() throws Exception {
    try (ReportFlood flood = new ReportFlood()) {
      String url = flood.db().url().substring("jdbc:".length());
      String settings =
          snippets("yaml", "spring.datasource")
              .get(0)
              .replace("postgresql://db/shop?", url + (url.contains("?") ? "&" : "?"));
      try (App app =
          App.on(flood.db()).withJpa().withoutStarter().with(Shop.class).yaml(settings).start()) {
        Shop shop = app.bean(Shop.class);
        AtomicInteger refused = new AtomicInteger();
        flood.start(
            20,
            () -> {
              try {
                return shop.reportByJpa();
              } catch (DataAccessException e) {
                refused.incrementAndGet();
                return e.getMostSpecificCause().getMessage().contains("\"reports\"");
              }
            });

        // Eight of ten connections may be tied up.
        await().atMost(60, SECONDS).until(() -> refused.get() >= 12 && flood.atServer() == 2);
        assertThat(shop.lookUp()).isEqualTo("Ann");
        assertThat(flood.finish()).containsOnly(30L, true);
        assertThat(app.bean(DataSource.class)).isExactlyInstanceOf(HikariDataSource.class);
      }
    }
  }
}
