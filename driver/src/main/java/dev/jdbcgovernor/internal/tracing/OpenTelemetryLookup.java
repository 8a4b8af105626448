package dev.jdbcgovernor.internal.tracing;

import io.opentelemetry.api.GlobalOpenTelemetry;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.trace.TracerProvider;
import io.opentelemetry.context.Context;
import java.lang.reflect.Field;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.BooleanSupplier;

/**
 * Finds the application's OpenTelemetry. It looks again for each span, because the application may
 * set it up after its first statements.
 *
 * <p>{@code GlobalOpenTelemetry.get()} sets the global if nobody has, and the application's own
 * {@code set} then throws. So it is called only where the global is known to be there.
 */
public final class OpenTelemetryLookup {
  private static final BooleanSupplier HAS_GLOBAL = globalCheck();

  /** The latest comes first. A JVM may have several Spring contexts. */
  private static final Deque<OpenTelemetry> GIVEN = new ConcurrentLinkedDeque<>();

  private OpenTelemetryLookup() {}

  public static void add(OpenTelemetry given) {
    GIVEN.addFirst(given);
  }

  public static void remove(OpenTelemetry given) {
    GIVEN.remove(given);
  }

  /**
   * The global one comes first, because Spring Boot 3 makes an empty bean beside it. But a library
   * that has called {@code get()} too early leaves a global one that does nothing.
   */
  static TracerProvider find() {
    TracerProvider global =
        isUnderAgent() || HAS_GLOBAL.getAsBoolean()
            ? GlobalOpenTelemetry.get().getTracerProvider()
            : TracerProvider.noop();
    OpenTelemetry given = GIVEN.peekFirst();
    return given != null && global.equals(TracerProvider.noop())
        ? given.getTracerProvider()
        : global;
  }

  /**
   * The Java agent replaces both the context and the global. Finding its classes would not do,
   * because they are there also when it is turned off.
   */
  private static boolean isUnderAgent() {
    return Context.current().getClass().getName().startsWith("io.opentelemetry.javaagent.");
  }

  private static BooleanSupplier globalCheck() {
    try {
      GlobalOpenTelemetry.class.getMethod("isSet");
      return GlobalOpenTelemetry::isSet;
    } catch (NoSuchMethodException olderApi) {
      return OpenTelemetryLookup::hasGlobalInField;
    }
  }

  /** The APIs that Spring Boot 3 brings have no other way to ask. */
  private static boolean hasGlobalInField() {
    try {
      Field global = GlobalOpenTelemetry.class.getDeclaredField("globalOpenTelemetry");
      return global.trySetAccessible() && global.get(null) != null;
    } catch (ReflectiveOperationException unknownApi) {
      return false;
    }
  }
}
