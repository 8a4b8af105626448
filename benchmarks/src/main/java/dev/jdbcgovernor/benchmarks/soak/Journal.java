package dev.jdbcgovernor.benchmarks.soak;

import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Counts what happened, and keeps what must not have. It reads the log as well. */
final class Journal extends Handler {
  private static final int MAX_FAULTS = 20;

  private final Map<String, LongAdder> counts = new ConcurrentHashMap<>();
  private final Set<String> faults = ConcurrentHashMap.newKeySet();

  void count(String event) {
    counts.computeIfAbsent(event, unused -> new LongAdder()).increment();
  }

  long countOf(String event) {
    LongAdder count = counts.get(event);
    return count == null ? 0 : count.sum();
  }

  Map<String, LongAdder> counts() {
    return new TreeMap<>(counts);
  }

  void check(boolean holds, String otherwise) {
    if (!holds && faults.size() < MAX_FAULTS && faults.add(otherwise)) {
      System.err.println("FAULT: " + otherwise);
    }
  }

  List<String> faults() {
    return faults.stream().sorted().toList();
  }

  /** Counts a failure that the disturbances explain. Any other is a fault. */
  void failed(String work, Exception failure) {
    String kind = failure instanceof SQLException e ? explain(e) : null;
    if (kind != null) {
      count("Failed: " + kind);
    } else {
      String state = failure instanceof SQLException e ? e.getSQLState() : "";
      check(
          false,
          "%s: %s %s at %s"
              .formatted(
                  work, failure, state, Stream.of(failure.getStackTrace()).limit(8).toList()));
    }
  }

  private static @Nullable String explain(SQLException failure) {
    String state = String.valueOf(failure.getSQLState());
    String message = String.valueOf(failure.getMessage());
    if (message.contains("request timed out")) {
      return "pool timeout";
    }
    if (failure.getCause() instanceof InterruptedException) {
      return "interrupted";
    }
    if (state.startsWith("08") || state.startsWith("57P")) {
      return "connection lost";
    }
    return switch (state) {
      case "53400" -> "queue full";
      case "HYT00" -> "waited too long";
      case "57014" -> "cancelled";
      case "42501" -> message.contains("block") ? "blocked" : null;
      case "40P01" -> "deadlock at the server";
      default -> null;
    };
  }

  @Override
  public void publish(LogRecord line) {
    String message = String.valueOf(line.getMessage());
    check(
        !message.contains("Leak detected") && !message.contains("Background work failed"),
        "Logged: " + message);
  }

  @Override
  public void flush() {}

  @Override
  public void close() {}
}
