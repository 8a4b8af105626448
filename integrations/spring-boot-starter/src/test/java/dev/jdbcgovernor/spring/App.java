package dev.jdbcgovernor.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.GovernorDriver;
import dev.jdbcgovernor.QueueSnapshot;
import dev.jdbcgovernor.testing.TestDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.dao.TransientDataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;

/** A Boot application, started as in production. It compiles against Boot 3 and 4 alike. */
final class App implements AutoCloseable {
  /** Rules that refuse all that can be refused. */
  static final String CLOSED = "queues: {default_queue: {max_concurrency: 0, max_queue_size: 0}}";

  private final ConfigurableApplicationContext context;

  private App(ConfigurableApplicationContext context) {
    this.context = context;
  }

  static Builder on(TestDatabase db) {
    return new Builder()
        .set("spring.datasource.url", db.url())
        .set("spring.datasource.username", db.user())
        .set("spring.datasource.password", db.password());
  }

  static PropertySource<?> yaml(String text) {
    try {
      return new YamlPropertySourceLoader()
          .load(text, new ByteArrayResource(text.getBytes(UTF_8), "application.yml"))
          .get(0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static boolean isRefused(DataSource dataSource) {
    try {
      new JdbcTemplate(dataSource).queryForList("SELECT count(*) FROM information_schema.tables");
      return false;
    } catch (TransientDataAccessException refused) {
      assertThat(refused).hasMessageContaining("Queue \"");
      return true;
    }
  }

  /** The indicator's interface has moved between the two versions. */
  static String healthOf(Object indicator) throws ReflectiveOperationException {
    return indicator.getClass().getMethod("health").invoke(indicator).toString();
  }

  ConfigurableApplicationContext context() {
    return context;
  }

  <T> T bean(Class<T> type) {
    return context.getBean(type);
  }

  JdbcTemplate jdbc() {
    return bean(JdbcTemplate.class);
  }

  Governor governor() {
    return bean(GovernedPools.class).governors().get(0);
  }

  QueueSnapshot queue(String name) {
    return governor().getQueues().stream().filter(q -> q.name().equals(name)).findAny().get();
  }

  @Override
  public void close() {
    context.close();
  }

  static final class Builder {
    private final StandardEnvironment environment = new StandardEnvironment();
    private final List<Class<?>> sources = new ArrayList<>(List.of(Main.class));
    private final Map<String, Object> properties =
        new HashMap<>(
            Map.of(
                "logging.level.root", "warn",
                "spring.datasource.hikari.minimum-idle", "1"));

    Builder set(String key, Object value) {
      properties.put(key, value);
      return this;
    }

    Builder yaml(String text) {
      environment.getPropertySources().addLast(App.yaml(text));
      return this;
    }

    Builder closed() {
      return yaml("governor: {" + CLOSED + "}");
    }

    Builder prefixed(TestDatabase db, Path rules) {
      String url = db.url().replace("jdbc:", "jdbc:governor:");
      return set("spring.datasource.url", db.urlWith(url, "governor.rules", rules.toString()))
          .set("spring.datasource.driver-class-name", GovernorDriver.class.getName());
    }

    Builder with(Class<?>... beans) {
      sources.addAll(List.of(beans));
      return this;
    }

    Builder withJpa() {
      return set("excluded.jpa", "");
    }

    Builder withoutStarter() {
      return without(GovernorAutoConfiguration.class.getName());
    }

    Builder without(String... autoConfigurations) {
      return set("excluded.more", "," + String.join(",", autoConfigurations));
    }

    App start() {
      environment.getPropertySources().addLast(new MapPropertySource("test", properties));
      return new App(
          new SpringApplicationBuilder(sources.toArray(Class<?>[]::new))
              .environment(environment)
              .web(WebApplicationType.NONE)
              .bannerMode(Banner.Mode.OFF)
              .registerShutdownHook(false)
              .run());
    }
  }

  @EnableAutoConfiguration
  static class Main {}
}
