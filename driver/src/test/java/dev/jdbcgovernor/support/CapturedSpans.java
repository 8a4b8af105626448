package dev.jdbcgovernor.support;

import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.GovernorTracing;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.context.Scope;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.testing.exporter.InMemorySpanExporter;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import java.util.List;
import java.util.concurrent.Callable;

/** An OpenTelemetry SDK that gets the governor's spans until it is closed. */
public final class CapturedSpans implements AutoCloseable {
  private final InMemorySpanExporter exporter = InMemorySpanExporter.create();
  private final OpenTelemetrySdk sdk =
      OpenTelemetrySdk.builder()
          .setTracerProvider(
              SdkTracerProvider.builder()
                  .addSpanProcessor(SimpleSpanProcessor.create(exporter))
                  .build())
          .build();
  private final Governor.Scope inUse = GovernorTracing.use(sdk);

  /** The parent of what {@link #inRequest} runs. */
  public final Span request = sdk.getTracer("test").spanBuilder("request").startSpan();

  /** Runs the work in the request's trace, under the route {@code /request}. */
  public <T> T inRequest(Callable<T> work) throws Exception {
    try (Scope current = request.makeCurrent();
        Governor.Scope tag = Governor.tag("route", "/request")) {
      return work.call();
    }
  }

  /** The request's children, in the order of their ends. */
  public List<SpanData> all() {
    return exporter.getFinishedSpanItems().stream()
        .filter(span -> span.getParentSpanContext().equals(request.getSpanContext()))
        .toList();
  }

  /** The request's one child of that name. */
  public SpanData named(String name) {
    List<SpanData> found = all().stream().filter(span -> span.getName().equals(name)).toList();
    if (found.size() != 1) {
      throw new AssertionError("Expected one span \"" + name + "\" among " + all());
    }
    return found.get(0);
  }

  public static String attribute(SpanData span, String key) {
    return span.getAttributes().get(AttributeKey.stringKey(key));
  }

  public static long millis(SpanData span) {
    return (span.getEndEpochNanos() - span.getStartEpochNanos()) / 1_000_000;
  }

  /** From now on the governor has to find the SDK by itself. */
  public OpenTelemetrySdk withdraw() {
    inUse.close();
    return sdk;
  }

  @Override
  public void close() {
    withdraw().close();
  }
}
