package dev.jdbcgovernor.internal.admission;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Says how slow a window of statements was, each against its own digest, so that a change in the
 * mix does not look like a change in the database. Statements weigh as much as the time they took.
 */
final class UsualTimes {
  private static final int MAX_DIGESTS = 2000;

  /**
   * With this many runs in a window, a digest's usual time moves a quarter of the way; never half.
   */
  private static final double RUNS_FOR_A_QUARTER = 8;

  private static final class Digest {
    /** Its time at a slowness of 1; zero until its first window has closed. */
    double usual;

    double time;
    int runs;
  }

  private final Map<String, Digest> digests =
      new LinkedHashMap<>(16, 0.75f, /* accessOrder= */ true);
  private final List<Digest> inWindow = new ArrayList<>();
  private double slowness = 1;

  void add(String name, long took) {
    Digest digest = digests.computeIfAbsent(name, unused -> new Digest());
    if (digests.size() > MAX_DIGESTS) {
      digests.remove(digests.keySet().iterator().next());
    }
    if (digest.runs == 0 && inWindow.size() == MAX_DIGESTS) {
      return;
    }
    if (digest.runs++ == 0) {
      inWindow.add(digest);
    }
    digest.time += (double) Math.max(took, 1);
  }

  /** Returns the window's time over its usual time; the last result if no digest was known. */
  double closeWindow() {
    double time = 0;
    double usual = 0;
    for (Digest digest : inWindow) {
      time += digest.usual > 0 ? digest.time : 0;
      usual += digest.usual * digest.runs;
    }
    slowness = usual > 0 ? time / usual : slowness;
    inWindow.forEach(this::learn);
    inWindow.clear();
    return slowness;
  }

  /** Only what sets a digest apart from the others is learnt, or crowding would become usual. */
  private void learn(Digest digest) {
    double seen = digest.time / digest.runs / slowness;
    if (digest.usual == 0) {
      digest.usual = seen;
    } else {
      double trust = digest.runs / (digest.runs + RUNS_FOR_A_QUARTER) / 2;
      digest.usual += trust * (Math.min(seen, 4 * digest.usual) - digest.usual);
    }
    digest.time = 0;
    digest.runs = 0;
  }

  int size() {
    return digests.size() + inWindow.size();
  }
}
