package dev.jdbcgovernor.benchmarks.overhead;

import static dev.jdbcgovernor.benchmarks.overhead.Target.Kind.H2;
import static dev.jdbcgovernor.benchmarks.overhead.Target.Kind.NOTHING;
import static dev.jdbcgovernor.benchmarks.overhead.Target.Kind.POSTGRESQL;

import java.util.List;

/** One row of the results. */
record Case(Workload workload, Target.Kind kind, int threads) {
  static final List<Case> ALL =
      List.of(
          new Case(Workload.PREPARED, NOTHING, 1), new Case(Workload.PREPARED, H2, 1),
          new Case(Workload.POOLED, NOTHING, 1), new Case(Workload.POOLED, H2, 1),
          new Case(Workload.LITERALS, NOTHING, 1), new Case(Workload.LITERALS, H2, 1),
          new Case(Workload.READ, H2, 1), new Case(Workload.READ, POSTGRESQL, 1),
          new Case(Workload.BATCH, H2, 1), new Case(Workload.BATCH, POSTGRESQL, 1),
          new Case(Workload.LOOKUPS, POSTGRESQL, 1), new Case(Workload.LOOKUPS, POSTGRESQL, 16),
          new Case(Workload.HAND_OFFS, NOTHING, 64), new Case(Workload.CLASSIFIERS, NOTHING, 1),
          new Case(Workload.FIRST, H2, 1), new Case(Workload.FIRST, POSTGRESQL, 1));

  /** Whether the result is the time added to one statement, and not a ratio to the baseline. */
  boolean isPerStatement() {
    return workload == Workload.PREPARED
        || workload == Workload.POOLED
        || workload == Workload.LITERALS;
  }

  /** In how many of the rounds a contender runs. Peers run once in the rows that are ratios. */
  int roundsOf(Contender contender, int rounds) {
    if (contender == Contender.DRUID_MERGING) {
      return workload == Workload.LITERALS ? rounds : 0;
    }
    if (contender == Contender.GOVERNOR || isPerStatement() || workload == Workload.FIRST) {
      return rounds;
    }
    return workload == Workload.HAND_OFFS || workload == Workload.CLASSIFIERS ? 0 : 1;
  }

  /**
   * The JIT's last tier takes a method after 5,000 calls, and a batch makes some calls only once.
   */
  int warmUpMillis() {
    if (workload == Workload.BATCH) {
      return 16_000;
    }
    return kind == NOTHING ? 2000 : 3200;
  }

  int sliceMillis() {
    return threads > 1 ? 40 : 10;
  }

  /** Telling one percent takes many more pairs than telling a third. */
  int measuredMillis(Contender contender) {
    if (isPerStatement() || contender != Contender.GOVERNOR) {
      return 800;
    }
    return kind == NOTHING ? 3000 : 6000;
  }

  String label() {
    return workload == Workload.LOOKUPS
        ? workload.label + ", " + threads + (threads == 1 ? " thread" : " threads")
        : workload.label;
  }
}
