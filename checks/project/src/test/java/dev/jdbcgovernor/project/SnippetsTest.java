package dev.jdbcgovernor.project;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.zaxxer.hikari.HikariDataSource;
import dev.jdbcgovernor.GovernedDataSource;
import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.rules.RulesDocument;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.TestDatabase;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the manual's Java and SQL on PostgreSQL. Spring's and the command line's have their modules'
 * tests.
 */
class SnippetsTest {
  private static final String FRAME =
      """
      import dev.jdbcgovernor.*;
      import dev.jdbcgovernor.micrometer.*;
      import dev.jdbcgovernor.rules.*;
      import java.sql.*;
      import java.time.*;
      import javax.sql.DataSource;
      %s
      public class Snippet {
        static GovernedDataSource dataSource;
        static GovernorMetrics metrics;
        static io.micrometer.core.instrument.MeterRegistry registry =
            new io.micrometer.core.instrument.simple.SimpleMeterRegistry();

        public static void run(DataSource hikari, GovernedDataSource governed, Runnable job) throws Exception {
          dataSource = governed;
          DataSource jtaPool = hikari;
          java.util.Properties settings = new java.util.Properties();
          %s
        }
      }
      """;

  @TempDir Path folder;

  static List<Arguments> java() throws IOException {
    return snippets("java", "docs/spring.md");
  }

  static List<Arguments> sql() throws IOException {
    return snippets("sql", "docs/cli.md");
  }

  static List<Arguments> yaml() throws IOException {
    return snippets("yaml", "docs/spring.md");
  }

  private static List<Arguments> snippets(String language, String except) throws IOException {
    List<Arguments> all = new ArrayList<>();
    for (String page : Manual.pages()) {
      for (String snippet :
          page.equals(except) ? List.<String>of() : Manual.snippets(page, language)) {
        all.add(Arguments.of(page, snippet));
      }
    }
    return all;
  }

  @ParameterizedTest(name = "{0} {index}")
  @MethodSource("yaml")
  void rulesLoad(String page, String snippet) throws Exception {
    // In an application.yml the same rules stand below one more key.
    String rules = snippet.replaceFirst("^governor:\n", "");
    assertThat(RulesDocument.parse(page, rules.getBytes(StandardCharsets.UTF_8)).rules())
        .isNotEqualTo(Rules.empty());
  }

  @ParameterizedTest(name = "{0} {index}")
  @MethodSource("sql")
  void sqlRuns(String page, String snippet) throws Exception {
    try (TestDatabase db = Engine.POSTGRESQL.create();
        GovernedDataSource governed =
            GovernedDataSource.builder(pool(db)).rules(rules()).admin(true).build();
        Connection connection = governed.getConnection();
        Statement statement = connection.createStatement()) {
      db.execute("CREATE TABLE t (id int)");
      for (String sql : snippet.strip().split(";\\s*", 0)) {
        assertThatCode(() -> statement.execute(sql))
            .as("%s: %s", page, sql)
            .doesNotThrowAnyException();
      }
    }
  }

  @ParameterizedTest(name = "{0} {index}")
  @MethodSource("java")
  void javaCompilesAndRuns(String page, String snippet) throws Exception {
    try (TestDatabase db = Engine.POSTGRESQL.create();
        HikariDataSource hikari = pool(db);
        GovernedDataSource governed = GovernedDataSource.builder(hikari).rules(rules()).build()) {
      String url = db.urlWith(db.urlWith(db.url(), "user", db.user()), "password", db.password());
      compile(
          page,
          snippet
              .replace("postgresql://db/shop?", url.substring("jdbc:".length()) + "&")
              .replace("rules.yaml", rules().toString()));
      AtomicInteger jobs = new AtomicInteger();

      try (URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
        loader
            .loadClass("Snippet")
            .getMethod("run", DataSource.class, GovernedDataSource.class, Runnable.class)
            .invoke(null, hikari, governed, (Runnable) jobs::incrementAndGet);
      }

      assertThat(jobs).hasValue(snippet.contains("job.run()") ? 1 : 0);
    }
  }

  private void compile(String page, String snippet) throws IOException {
    Map<Boolean, String> byIsImport =
        snippet
            .lines()
            .collect(
                Collectors.partitioningBy(
                    line -> line.startsWith("import "), Collectors.joining("\n")));
    Path source =
        Files.writeString(
            folder.resolve("Snippet.java"),
            FRAME.formatted(byIsImport.get(true), byIsImport.get(false)));
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(
                null,
                null,
                null,
                "-proc:none",
                "-cp",
                System.getProperty("java.class.path"),
                source.toString());
    assertThat(status).as("the compiler's status for %s:%n%s", page, snippet).isZero();
  }

  private Path rules() throws IOException {
    return Files.writeString(
        folder.resolve("rules.yaml"), "queues: {reports: {}, exports: {max_concurrency: 1}}");
  }

  private static HikariDataSource pool(TestDatabase db) {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(db.url());
    pool.setUsername(db.user());
    pool.setPassword(db.password());
    pool.setMaximumPoolSize(2);
    return pool;
  }
}
