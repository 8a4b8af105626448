package dev.jdbcgovernor.benchmarks.overhead;

import static dev.jdbcgovernor.benchmarks.MarkdownTable.decimal;

import dev.jdbcgovernor.benchmarks.MarkdownTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The measurements as two tables: the governor against its targets, then every contender. */
final class Report {
  private static final String NOT_MEASURED = "-";
  private static final double SHARE_OF_DRUID = 0.2;
  private static final int MAX_BYTES = 200;
  private static final int MAX_FIRST_MILLIS = 300;

  private record Verdict(String measured, String target, @Nullable Boolean met) {}

  private Report() {}

  static String of(Map<Case, Map<Contender, Pairs>> results, List<Contender> contenders) {
    MarkdownTable targets = new MarkdownTable(5, "Workload", "Driver", "Governor", "Target", "Met");
    List<String> headings = new ArrayList<>(List.of("Added to", "Driver", "Baseline"));
    contenders.forEach(contender -> headings.add(contender.label));
    MarkdownTable all = new MarkdownTable(2, headings.toArray(String[]::new));
    results.forEach(
        (row, sides) -> {
          Pairs ours = sides.get(Contender.GOVERNOR);
          if (ours != null) {
            List<Verdict> verdicts = new ArrayList<>(List.of(judge(row.workload(), ours, sides)));
            if (row.workload() == Workload.LITERALS) {
              verdicts.add(against(Contender.DRUID_MERGING, SHARE_OF_DRUID, ours, sides));
            }
            for (Verdict verdict : verdicts) {
              String met = verdict.met() == null ? NOT_MEASURED : verdict.met() ? "yes" : "**no**";
              targets.row(row.label(), row.kind().label, verdict.measured(), verdict.target(), met);
            }
          }
          List<String> cells = new ArrayList<>(List.of(row.label(), row.kind().label));
          cells.add(time(sides.values().iterator().next().baselineNanos.median()));
          contenders.forEach(contender -> cells.add(added(row, sides.get(contender))));
          all.row(cells.toArray());
        });
    return targets + "\n" + all;
  }

  private static Verdict judge(Workload workload, Pairs ours, Map<Contender, Pairs> sides) {
    double ratio = ours.ratio.median();
    String margin = " ± " + decimal(Pairs.margin(ours.ratio), 3);
    String speed =
        decimal(1 / ratio, 3) + " ± " + decimal(Pairs.margin(ours.ratio) / (ratio * ratio), 3);
    return switch (workload) {
      case PREPARED -> {
        Verdict time = against(Contender.P6SPY, 0.5, ours, sides);
        long bytes = Math.round(ours.addedBytes.median());
        yield new Verdict(
            time.measured() + ", " + bytes + " B",
            time.target() + ", " + MAX_BYTES + " B",
            bytes > MAX_BYTES ? Boolean.FALSE : time.met());
      }
      case POOLED -> against(Contender.P6SPY, 1, ours, sides);
      case LITERALS -> against(Contender.DRUID, SHARE_OF_DRUID, ours, sides);
      case READ, BATCH ->
          new Verdict(decimal(ratio, 3) + margin + " of bare time", "at most 1.03", ratio <= 1.03);
      case LOOKUPS ->
          new Verdict(speed + " of bare throughput", "at least 0.97", 1 / ratio >= 0.97);
      case HAND_OFFS ->
          new Verdict(speed + " of a fair Semaphore's hand-offs", "at least 1", ratio <= 1);
      case CLASSIFIERS ->
          new Verdict(
              decimal(ratio, 3) + margin + " of the time with 10",
              "0.9 to 1.1",
              Math.abs(ratio - 1) <= 0.1);
      case FIRST -> {
        double millis = ours.addedNanos.median() / 1e6;
        yield new Verdict(
            decimal(millis, 0) + " ms more than bare",
            "at most " + MAX_FIRST_MILLIS + " ms",
            millis <= MAX_FIRST_MILLIS);
      }
    };
  }

  private static Verdict against(
      Contender peer, double most, Pairs ours, Map<Contender, Pairs> sides) {
    String target = "at most " + decimal(most, 1);
    Pairs theirs = sides.get(peer);
    if (theirs == null || theirs.addedNanos.median() <= 0) {
      return new Verdict("no figure for " + peer.label, target, null);
    }
    double ratio = ours.addedNanos.median() / theirs.addedNanos.median();
    return new Verdict(
        decimal(ratio, 2) + " of the time added by " + peer.label, target, ratio <= most);
  }

  private static String added(Case row, @Nullable Pairs pairs) {
    if (pairs == null) {
      return NOT_MEASURED;
    }
    if (row.workload() == Workload.FIRST) {
      return time(pairs.addedNanos.median());
    }
    String bytes = ", " + decimal((double) Math.round(pairs.addedBytes.median()), 0) + " B";
    if (row.isPerStatement()) {
      return decimal(pairs.addedNanos.median(), 0)
          + " ± "
          + decimal(Pairs.margin(pairs.addedNanos), 0)
          + " ns"
          + bytes;
    }
    return decimal(100 * (pairs.ratio.median() - 1), 1)
        + " ± "
        + decimal(100 * Pairs.margin(pairs.ratio), 1)
        + "%"
        + bytes;
  }

  private static String time(double nanos) {
    if (Math.abs(nanos) >= 1e7) {
      return decimal(nanos / 1e6, 0) + " ms";
    }
    return Math.abs(nanos) >= 1e4 ? decimal(nanos / 1e3, 0) + " µs" : decimal(nanos, 0) + " ns";
  }
}
