package dev.jdbcgovernor.spring.actuate;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingDouble;
import static java.util.Comparator.comparingInt;
import static java.util.Comparator.comparingLong;

import dev.jdbcgovernor.AnalyzeRunSnapshot;
import dev.jdbcgovernor.CallerSnapshot;
import dev.jdbcgovernor.ConnectionSnapshot;
import dev.jdbcgovernor.DigestSnapshot;
import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.IncidentSnapshot;
import dev.jdbcgovernor.PredicateColumnSnapshot;
import dev.jdbcgovernor.RulesChangeSnapshot;
import dev.jdbcgovernor.StatementSnapshot;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;

/**
 * The head of a list, over all governors.
 *
 * @param total the length of the whole list
 * @param rows its first 200
 */
public record Listing(int total, List<?> rows) implements OperationResponseBody {
  private static final int MAX_ROWS = 200;

  /** Those that run come first, so that a long line does not hide what it is waiting for. */
  static Listing activity(Collection<Governor> governors) {
    return of(
        all(governors, Governor::getActivity),
        comparing((StatementSnapshot statement) -> statement.status().equals("QUEUE"))
            .thenComparing(comparingLong(StatementSnapshot::durationMs).reversed()));
  }

  /** Holders come first, so that a long line does not hide who has the pool. */
  static Listing connections(Collection<Governor> governors) {
    return of(
        all(governors, Governor::getConnections),
        comparing((ConnectionSnapshot borrow) -> borrow.state().equals("waiting"))
            .thenComparing(
                comparingLong(ConnectionSnapshot::heldMs)
                    .thenComparingLong(ConnectionSnapshot::waitedMs)
                    .reversed()));
  }

  static Listing callers(Collection<Governor> governors) {
    return of(
        all(governors, Governor::getCallers),
        comparingInt(CallerSnapshot::holding)
            .thenComparingDouble(CallerSnapshot::totalHeldMs)
            .reversed());
  }

  static Listing queryLog(Collection<Governor> governors) {
    return of(all(governors, Governor::getQueryLog), comparingLong(Listing::endOf).reversed());
  }

  /** The statements that were under way at some moment between two times. */
  static Listing queryLog(Collection<Governor> governors, long from, long to) {
    return of(
        all(governors, Governor::getQueryLog)
            .filter(statement -> endOf(statement) >= from && statement.startEpochMs() <= to),
        comparingLong(StatementSnapshot::durationMs).reversed());
  }

  static Listing incidents(Collection<Governor> governors) {
    return of(
        all(governors, Governor::getIncidents),
        comparingLong(IncidentSnapshot::startEpochMs).reversed());
  }

  static Listing rulesChanges(Collection<Governor> governors) {
    return of(
        all(governors, Governor::getRulesChanges),
        comparingLong(RulesChangeSnapshot::epochMs).reversed());
  }

  /** It keeps each governor's order. This is the one list that may ask a database. */
  static Listing advice(Collection<Governor> governors) {
    return headOf(all(governors, Governor::advise).distinct().toList());
  }

  static Listing digests(Collection<Governor> governors) {
    return of(
        all(governors, Governor::getDigests),
        comparingDouble(DigestSnapshot::totalTimeMs).reversed());
  }

  /** Governors on one database report the same columns. */
  static Listing predicateColumns(Collection<Governor> governors) {
    Comparator<PredicateColumnSnapshot> byName =
        comparing(PredicateColumnSnapshot::table).thenComparing(PredicateColumnSnapshot::column);
    Set<PredicateColumnSnapshot> distinct = new TreeSet<>(byName);
    all(governors, Governor::getPredicateColumns).forEach(distinct::add);
    return of(distinct.stream(), byName);
  }

  static Listing analyzeRuns(Collection<Governor> governors) {
    return of(
        all(governors, Governor::getAnalyzeRuns).distinct(),
        comparingLong(AnalyzeRunSnapshot::startEpochMs).reversed());
  }

  private static long endOf(StatementSnapshot statement) {
    return statement.startEpochMs() + statement.durationMs();
  }

  private static <T> Stream<T> all(
      Collection<Governor> governors, Function<Governor, List<T>> list) {
    return governors.stream().map(list).flatMap(List::stream);
  }

  private static <T> Listing of(Stream<T> rows, Comparator<T> order) {
    return headOf(rows.sorted(order).toList());
  }

  private static Listing headOf(List<?> rows) {
    return new Listing(rows.size(), rows.subList(0, Math.min(rows.size(), MAX_ROWS)));
  }
}
