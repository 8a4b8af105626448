package dev.jdbcgovernor.internal.statistics;

import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Counts the rows changed since a table was last analyzed. There are two sources, which overlap.
 * Our own update counts arrive at once. The server's counter includes every client's changes, but
 * arrives seconds late.
 *
 * <p>Our rows that the server's counter does not show yet are subtracted from its next increases.
 * So they count once, and do not make the table due again after the ANALYZE that they caused.
 */
final class ChangeCount {
  /**
   * A server reports changes within this time. Rows that it has not reported by then were never
   * counted.
   */
  private static final long REPORTING_DELAY = TimeUnit.SECONDS.toNanos(30);

  private long own;
  private long ownSinceLastReading;

  /** What a fleet has counted beyond {@code own}. */
  private long ofMembers;

  /** Signed, because a count of rows falls again when a load is rolled back. */
  private long others;

  private long unreported;
  private long unreportedOlder;
  private long unreportedSince;
  private @Nullable TableCounters last;

  long total() {
    return own + ofMembers + Math.abs(others);
  }

  /**
   * Adds committed changes.
   *
   * @param covered those of them that an ANALYZE in their transaction has seen
   */
  void add(long rows, long covered, long now) {
    own += rows - covered;
    ownSinceLastReading += rows - covered;
    age(now);
    unreported += rows;
  }

  /** Adds changes that the server's counter will never show. */
  void addUncounted(long rows) {
    own += rows;
    ownSinceLastReading += rows;
  }

  /** Someone else analyzed the table. Call it before reading the counters that told of it. */
  void analyzedByOthers(boolean changedSince) {
    own = changedSince ? ownSinceLastReading : 0;
    ofMembers = changedSince ? ofMembers : 0;
    others = 0;
  }

  /**
   * Other members have committed rows, which the server's counter may show before or after this
   * call.
   */
  void committedByMembers(long rows, long now) {
    long shown = Math.min(rows, Math.max(others, 0));
    others -= shown;
    age(now);
    unreported += rows - shown;
  }

  /** Sets the fleet's count of changes, which includes ours. */
  void countedByFleet(long changes) {
    ofMembers = Math.max(0, changes - own);
  }

  /** Another member analyzed the table. The fleet's count has all that came after. */
  void analyzedByMember() {
    own = 0;
    ownSinceLastReading = 0;
    others = 0;
  }

  /** Returns whether others have changed rows. */
  boolean read(TableCounters counters, long now) {
    long moved = last == null ? 0 : counters.changes() - last.changes();
    if (counters.resetByAnalyze() && (last == null || moved < 0)) {
      moved = counters.changes();
    }
    age(now);
    long ofOthers = subtractOwn(Math.abs(moved));
    others += Long.signum(moved) * ofOthers;
    ownSinceLastReading = 0;
    last = counters;
    return ofOthers > 0;
  }

  /** We analyzed the table, and it had this many changes as we began. */
  void analyzed(long changesAtStart) {
    own = Math.max(0, total() - changesAtStart);
    ownSinceLastReading = Math.min(ownSinceLastReading, own);
    ofMembers = 0;
    others = 0;
  }

  @Nullable TableCounters lastReading() {
    return last;
  }

  void forgetReading() {
    last = null;
    others = 0;
  }

  private long subtractOwn(long rows) {
    long older = Math.min(rows, unreportedOlder);
    long newer = Math.min(rows - older, unreported);
    unreportedOlder -= older;
    unreported -= newer;
    return rows - older - newer;
  }

  private void age(long now) {
    long age = now - unreportedSince;
    if (age > REPORTING_DELAY || age < 0) {
      unreportedOlder = age > 2 * REPORTING_DELAY ? 0 : unreported;
      unreported = 0;
      unreportedSince = now;
    }
  }
}
