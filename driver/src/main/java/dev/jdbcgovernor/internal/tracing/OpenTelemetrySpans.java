package dev.jdbcgovernor.internal.tracing;

import dev.jdbcgovernor.internal.tracing.Spans.Subject;
import dev.jdbcgovernor.internal.tracing.Spans.Wait;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanBuilder;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.TracerProvider;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Makes the spans. They have no {@code db.*} attribute, or a backend would blame the database. */
final class OpenTelemetrySpans {
  private OpenTelemetrySpans() {}

  static void addWait(Wait wait, long nanos, Subject subject) {
    TracerProvider provider = OpenTelemetryLookup.find();
    // Many libraries bring the API, and a busy queue has thousands of waits a second.
    if (provider.equals(TracerProvider.noop())) {
      return;
    }
    Instant end = Instant.now();
    Span span =
        builder(provider, "governor " + lowerCase(wait) + " wait")
            .setStartTimestamp(end.minusNanos(nanos))
            .startSpan();
    finish(span, subject, end);
  }

  static void addRefusal(SQLException refusal, Subject subject) {
    Instant now = Instant.now();
    Span span =
        builder(OpenTelemetryLookup.find(), "governor refusal").setStartTimestamp(now).startSpan();
    span.setStatus(StatusCode.ERROR, String.valueOf(refusal.getMessage()));
    String state = refusal.getSQLState();
    span.setAttribute("error.type", state != null ? state : refusal.getClass().getName());
    finish(span, subject, now);
  }

  static @Nullable String traceId() {
    SpanContext current = Span.current().getSpanContext();
    return current.isValid() ? current.getTraceId() : null;
  }

  private static SpanBuilder builder(TracerProvider provider, String name) {
    return provider.get("dev.jdbcgovernor").spanBuilder(name);
  }

  private static void finish(Span span, Subject subject, Instant end) {
    if (span.isRecording()) {
      subject.describe(
          (attribute, value) -> {
            if (value != null) {
              span.setAttribute("governor." + lowerCase(attribute), value);
            }
          });
    }
    span.end(end);
  }

  private static String lowerCase(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
