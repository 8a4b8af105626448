package dev.jdbcgovernor;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.tracing.OpenTelemetryLookup;
import io.opentelemetry.api.OpenTelemetry;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Tells the governor where its spans go. You need it only for an SDK that is not registered as the
 * global one. The Spring Boot starter calls it for an {@code OpenTelemetry} bean.
 */
public final class GovernorTracing {
  private GovernorTracing() {}

  /**
   * Sends the spans of every governor to this instance, unless there is a global SDK or the Java
   * agent.
   *
   * @param openTelemetry it takes the place of those given earlier
   * @return what undoes this call; any thread may close it
   */
  public static Governor.Scope use(OpenTelemetry openTelemetry) {
    OpenTelemetryLookup.add(requireNonNull(openTelemetry, "openTelemetry"));
    AtomicBoolean closed = new AtomicBoolean();
    return () -> {
      if (!closed.getAndSet(true)) {
        OpenTelemetryLookup.remove(openTelemetry);
      }
    };
  }
}
