package dev.jdbcgovernor.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.TestDatabase;
import io.opentelemetry.api.GlobalOpenTelemetry;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.testing.exporter.InMemorySpanExporter;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;

/** On Boot 3, these tests also cover an OpenTelemetry API that has no {@code isSet}. */
class TracingTest {
  private static final InMemorySpanExporter SPANS = InMemorySpanExporter.create();

  static class Traced {
    @Bean(destroyMethod = "")
    static OpenTelemetry openTelemetry() {
      return OpenTelemetrySdk.builder()
          .setTracerProvider(
              SdkTracerProvider.builder()
                  .addSpanProcessor(SimpleSpanProcessor.create(SPANS))
                  .build())
          .build();
    }
  }

  @AfterEach
  void forget() {
    SPANS.reset();
    GlobalOpenTelemetry.resetForTest();
  }

  @Test
  void spansGoToTheBeanWhileItsContextLives() throws SQLException {
    try (TestDatabase db = Engine.H2.create()) {
      try (App app =
          App.on(db)
              .closed()
              .with(Traced.class)
              .set("spring.main.lazy-initialization", true)
              .start()) {
        assertThat(App.isRefused(app.bean(DataSource.class))).isTrue();
      }
      try (App app = App.on(db).closed().start()) {
        assertThat(App.isRefused(app.bean(DataSource.class))).isTrue();
      }

      assertOneRefusal();
    }
  }

  @Test
  void aGlobalSdkCanBeRegisteredLate() throws SQLException {
    try (TestDatabase db = Engine.H2.create();
        App app = App.on(db).closed().start()) {
      assertThat(App.isRefused(app.bean(DataSource.class))).isTrue();

      GlobalOpenTelemetry.set(Traced.openTelemetry());
      assertThat(App.isRefused(app.bean(DataSource.class))).isTrue();

      assertOneRefusal();
    }
  }

  private static void assertOneRefusal() {
    assertThat(SPANS.getFinishedSpanItems())
        .extracting(SpanData::getName)
        .containsExactly("governor refusal");
  }
}
