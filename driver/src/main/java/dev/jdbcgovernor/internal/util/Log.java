package dev.jdbcgovernor.internal.util;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.lang.System.Logger.Level;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.Supplier;

/** The governor's log. Nothing that is written here may hold a literal or a password. */
public final class Log {
  private static final System.Logger LOGGER = System.getLogger("dev.jdbcgovernor");

  private static final Cache<Object, Boolean> RECENT_TOPICS =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumSize(1000)
          .expireAfterWrite(Duration.ofMinutes(1))
          .build();

  private Log() {}

  public static void write(Level level, String message) {
    if (LOGGER.isLoggable(level)) {
      LOGGER.log(level, oneLine(message));
    }
  }

  /**
   * While the JVM exits, java.util.logging has dropped its handlers, and Spring Boot's with them.
   */
  public static void warnEvenAtExit(String message) {
    write(Level.WARNING, message);
    if (isJvmExiting()) {
      System.err.println("JDBC Governor: " + oneLine(message));
    }
  }

  /** Names come from users, and must not be able to forge a line. */
  private static String oneLine(String message) {
    return message.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", "?");
  }

  /** The JDK tells this only by refusing to change its shutdown hooks. */
  private static boolean isJvmExiting() {
    try {
      Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
      return false;
    } catch (IllegalStateException | SecurityException e) {
      return e instanceof IllegalStateException;
    }
  }

  /** Writes at most one line a minute on a topic, and says whether it did. */
  public static boolean sometimes(Level level, Object topic, Supplier<String> message) {
    boolean due = RECENT_TOPICS.asMap().putIfAbsent(topic, true) == null;
    if (due) {
      write(level, message.get());
    }
    return due;
  }

  /** Lets the next line on a topic through, however recent the last one is. */
  public static void forget(Object topic) {
    RECENT_TOPICS.invalidate(topic);
  }

  /** Names a failure without its text, which can hold values. */
  public static String codeOf(Throwable failure) {
    return failure instanceof SQLException e
        ? "SQLState " + e.getSQLState() + ", code " + e.getErrorCode()
        : failure.getClass().getName();
  }
}
