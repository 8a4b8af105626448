package dev.jdbcgovernor.internal.execution;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.jdbcgovernor.internal.admission.AdmissionQueue;
import dev.jdbcgovernor.internal.admission.QueueStatus;
import dev.jdbcgovernor.internal.admission.Refusal;
import dev.jdbcgovernor.internal.plan.Plan;
import dev.jdbcgovernor.internal.util.Log;
import java.lang.System.Logger.Level;
import java.sql.SQLException;
import java.sql.SQLInvalidAuthorizationSpecException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLNonTransientException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransientConnectionException;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says to the application, and to the log, why a statement did not run. */
public final class Refusals {
  private static final String QUEUE_FULL = "53400";
  private static final String TIMED_OUT = "HYT00";
  static final String CANCELLED = "57014";

  /** A mark on the exception itself would change its class or its cause, which callers go by. */
  private static final Cache<Throwable, Boolean> RETRYABLE =
      Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();

  private static final int MAX_CAUSES = 100;

  private Refusals() {}

  /** Whether it, or one of its causes, says that the governor had no room for some work. */
  public static boolean isRetryable(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .limit(MAX_CAUSES)
        .anyMatch(RETRYABLE.asMap()::containsKey);
  }

  /** Marks an exception for {@link #isRetryable}. */
  public static SQLException mayBeRetried(SQLException refusal) {
    RETRYABLE.put(refusal, true);
    return refusal;
  }

  /** Of the transient kinds, Spring knows only this one as such. No pool evicts on its state. */
  public static SQLException overloaded(String message) {
    return mayBeRetried(new SQLTransientConnectionException(message, QUEUE_FULL));
  }

  static SQLException toSqlException(Refusal refusal) {
    String message = requireNonNull(refusal.getMessage());
    return switch (refusal.reason()) {
      case QUEUE_FULL, POOL_TIED_UP, SERVER_THREADS -> overloaded(message);
      case QUEUE_TIMEOUT, QUERY_TIMEOUT ->
          mayBeRetried(new SQLTimeoutException(message, TIMED_OUT));
      case CANCELLED, CLEARED, RECLASSIFIED, INTERRUPTED -> new SQLException(message, CANCELLED);
    };
  }

  static SQLException cancelledEarly() {
    return new SQLException(
        "The statement was cancelled before it reached the database", CANCELLED);
  }

  /** What the borrower gets of a connection that the governor has taken away. */
  public static SQLException revoked(String why, @Nullable SQLException ofDriver) {
    return new SQLNonTransientConnectionException(why, "08003", ofDriver);
  }

  static SQLException aborted() {
    return new SQLNonTransientConnectionException("The connection was aborted", "08003");
  }

  /** Spring goes by this class, and says "permission denied". The state alone means bad grammar. */
  static SQLException blocked(Plan.Block block) {
    return new SQLInvalidAuthorizationSpecException(
        "Statements with digest "
            + block.digest()
            + " are blocked until "
            + block.until()
            + ". GOVERNOR UNBLOCK '"
            + block.digest()
            + "' lifts the block",
        "42501");
  }

  public static SQLException tooManyRows(Plan plan, int maxRows) {
    return new SQLNonTransientException(
        Refusal.describeQueue(plan.queueRules().name(), plan.classifier())
            + " failed the query, because it returns more rows than the max_rows of "
            + maxRows
            + ". Its digest is "
            + plan.facts().digest(),
        "54000");
  }

  /** Counts a breach of a limit on time or rows, which a queue that observes also logs. */
  public static void countOverrun(AdmissionQueue queue, String latest) {
    queue.timings().addOverrun();
    if (queue.limits().observeOnly()) {
      logObserved(queue, latest);
    }
  }

  static void logObserved(AdmissionQueue queue, String latest) {
    Log.sometimes(
        Level.INFO,
        queue,
        () -> {
          QueueStatus status = queue.status();
          return String.format(
              Locale.ROOT,
              "Observing queue \"%s\": %d running, %d at the peak; so far %d statements would have waited and %d"
                  + " would have been refused, and %d cancelled. The latest: %s",
              queue.name(),
              status.running(),
              status.peak(),
              status.wouldHaveWaited(),
              status.wouldHaveBeenRefused(),
              queue.timings().overruns(),
              latest);
        });
  }
}
