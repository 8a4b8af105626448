package dev.jdbcgovernor.spring;

import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.testing.TestDatabase;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.springframework.boot.Banner;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.json.JsonParserFactory;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.util.ClassUtils;

/** A Boot application on a loopback port, whose updates go to the queue {@code writes}. */
public final class WebApp implements AutoCloseable {
  public static final String EXPOSED = "management.endpoints.web.exposure.include=governor";

  private static final HttpClient HTTP = HttpClient.newHttpClient();

  public final ConfigurableApplicationContext context;

  @EnableAutoConfiguration
  static class Main {}

  public record Answer(int status, HttpHeaders headers, String body) {
    public String type() {
      return headers.firstValue("Content-Type").orElse("");
    }

    public Map<String, Object> json() {
      return JsonParserFactory.getJsonParser().parseMap(body);
    }

    @SuppressWarnings("unchecked")
    public List<Map<String, Object>> list(String key) {
      return (List<Map<String, Object>>) json().get(key);
    }
  }

  public WebApp(TestDatabase db, String... properties) {
    this(db, List.of(), properties);
  }

  /** Boot 4's factories come first, and it has none for Undertow. */
  public static Stream<Class<?>> servers() {
    return Stream.of(
            "tomcat.servlet.TomcatServletWebServerFactory",
            "jetty.servlet.JettyServletWebServerFactory",
            "web.embedded.tomcat.TomcatServletWebServerFactory",
            "web.embedded.jetty.JettyServletWebServerFactory",
            "web.embedded.undertow.UndertowServletWebServerFactory")
        .map(name -> "org.springframework.boot." + name)
        .filter(name -> ClassUtils.isPresent(name, null))
        .map(name -> ClassUtils.resolveClassName(name, null));
  }

  public WebApp(TestDatabase db, List<Class<?>> beans, String... properties) {
    context =
        new SpringApplicationBuilder(Main.class)
            .sources(beans.toArray(Class<?>[]::new))
            .properties(
                "server.address=127.0.0.1",
                "server.port=0",
                "server.shutdown=immediate",
                "logging.level.root=warn",
                "spring.application.name=shop",
                "spring.flyway.enabled=false",
                "spring.liquibase.enabled=false",
                "spring.datasource.url=" + db.url(),
                "spring.datasource.username=" + db.user(),
                "spring.datasource.password=" + db.password(),
                "spring.datasource.hikari.connection-init-sql=SET LOCK_TIMEOUT 120000",
                "governor.queues.writes.max-concurrency=1",
                "governor.queues.writes.max-queue-size=2",
                "governor.queues.writes.queue-timeout-ms=120000",
                "governor.queues.writes.classifiers.updates.command-tag=UPDATE")
            .bannerMode(Banner.Mode.OFF)
            .registerShutdownHook(false)
            .run(Stream.of(properties).map(property -> "--" + property).toArray(String[]::new));
  }

  public static void eventually(ThrowingRunnable check) {
    Awaitility.await().pollInSameThread().atMost(Duration.ofSeconds(60)).untilAsserted(check);
  }

  public JdbcTemplate jdbc() {
    return context.getBean(JdbcTemplate.class);
  }

  public Governor governor() {
    return context.getBean(GovernedPools.class).governors().get(0);
  }

  public String url(String path) {
    return "http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port") + path;
  }

  public Answer get(String path) throws IOException, InterruptedException {
    return send(HttpRequest.newBuilder(URI.create(url(path))));
  }

  public Answer post(String path, String type, String body)
      throws IOException, InterruptedException {
    return send(
        HttpRequest.newBuilder(URI.create(url(path)))
            .header("Content-Type", type)
            .POST(HttpRequest.BodyPublishers.ofString(body)));
  }

  @Override
  public void close() {
    context.close();
  }

  private static Answer send(HttpRequest.Builder request) throws IOException, InterruptedException {
    HttpResponse<String> response =
        HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
    return new Answer(response.statusCode(), response.headers(), response.body());
  }
}
