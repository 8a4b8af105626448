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
  private long lastReadAt;

  /** The last reading that showed new changes by others, or null. */
  private @Nullable Long othersChangedAt;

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
    boolean shownAlready = last != null && last.kind() == TableCounters.Kind.IMMEDIATE;
    expect(rows, shownAlready ? Math.abs(others) : 0, now);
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
    expect(rows, Math.max(others, 0), now);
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

  /** Returns how many rows others have changed. */
  long read(TableCounters counters, long now) {
    long moved = last == null ? 0 : counters.changes() - last.changes();
    if (counters.kind() == TableCounters.Kind.SINCE_ANALYZE && (last == null || moved < 0)) {
      moved = counters.changes();
    }
    age(now);
    long ofOthers = subtractOwn(Math.abs(moved));
    others += Long.signum(moved) * ofOthers;
    ownSinceLastReading = 0;
    if (ofOthers > 0 && last != null) {
      othersChangedAt = now;
    }
    last = counters;
    lastReadAt = now;
    return ofOthers;
  }

  /** Whether the readings have shown no change by others for this long. */
  boolean othersHavePaused(long time) {
    return othersChangedAt == null || lastReadAt - othersChangedAt >= time;
  }

  /** The later of our own last change, and the last reading that showed one by others. */
  long lastChange(long ownAt) {
    return othersChangedAt != null && othersChangedAt - ownAt > 0 ? othersChangedAt : ownAt;
  }

  /** How often other clients have analyzed the table since the last reading, if that is recent. */
  long recentRunsOfOthers(TableCounters counters, long now) {
    return last == null || now - lastReadAt > REPORTING_DELAY
        ? 0
        : Math.max(0, counters.analysesByClients() - last.analysesByClients());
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

  /**
   * Notes rows that are counted already, and that the server's counter shows too.
   *
   * @param mayBeShown how many of them it may have shown by now, as changes of others
   */
  private void expect(long rows, long mayBeShown, long now) {
    long shown = Math.min(rows, mayBeShown);
    others -= Long.signum(others) * shown;
    age(now);
    unreported += rows - shown;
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
