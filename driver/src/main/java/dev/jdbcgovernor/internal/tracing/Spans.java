package dev.jdbcgovernor.internal.tracing;

import dev.jdbcgovernor.internal.util.Log;
import java.lang.System.Logger.Level;
import java.sql.SQLException;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Adds spans to the calling thread's trace. A span is made when its wait is over, so work that does
 * not wait never comes here. No method throws, and none does anything without OpenTelemetry's API.
 */
public final class Spans {
  private static final boolean HAS_API = hasApi();

  /** What a thread can wait for. */
  public enum Wait {
    POOL,
    QUEUE,
    ANALYZE
  }

  /** A span has each of these as {@code governor.<name>}, in lower case. */
  public enum Attribute {
    CALLER,
    POOL,
    QUEUE,
    CLASSIFIER,
    DIGEST,
    QUERY_ID,
    TABLES
  }

  /** The work that waited or was refused. It is asked only if the span is sampled. */
  @FunctionalInterface
  public interface Subject {
    /** The span leaves out a value that is null. */
    void describe(BiConsumer<Attribute, @Nullable String> span);
  }

  private Spans() {}

  /** Adds a wait that has just ended. */
  public static void waited(Wait wait, long nanos, Subject subject) {
    safely(() -> OpenTelemetrySpans.addWait(wait, nanos, subject));
  }

  /** Adds a refusal, and returns it. Its message must hold no literal. */
  public static SQLException refused(SQLException refusal, Subject subject) {
    safely(() -> OpenTelemetrySpans.addRefusal(refusal, subject));
    return refusal;
  }

  /** Null outside a trace. */
  public static @Nullable String traceId() {
    return getSafely(() -> OpenTelemetrySpans.traceId());
  }

  private static void safely(Runnable call) {
    getSafely(
        () -> {
          call.run();
          return null;
        });
  }

  /** Pass a lambda. A method reference would load OpenTelemetry's classes before the check. */
  private static @Nullable String getSafely(Supplier<@Nullable String> call) {
    try {
      return HAS_API ? call.get() : null;
    } catch (Throwable e) {
      // The caller may hold a slot or a connection, and the application's samplers run in here.
      Log.sometimes(Level.WARNING, Spans.class, () -> "Tracing failed: " + Log.codeOf(e));
      return null;
    }
  }

  private static boolean hasApi() {
    try {
      Class.forName("io.opentelemetry.api.OpenTelemetry", false, Spans.class.getClassLoader());
      return true;
    } catch (ClassNotFoundException | LinkageError missing) {
      return false;
    }
  }
}
