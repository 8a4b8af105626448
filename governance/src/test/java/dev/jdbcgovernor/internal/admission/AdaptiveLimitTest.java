package dev.jdbcgovernor.internal.admission;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the limit against a simulated server whose cores are shared evenly, as a scheduler does. */
class AdaptiveLimitTest {
  private static final double MILLISECOND = 1e6;

  private static final class Statement {
    String digest;
    double workLeft;
    double start;
  }

  private final Random random = new Random(11);
  private final List<Statement> running = new ArrayList<>();
  private AdaptiveLimit limit = new AdaptiveLimit(1, 100, 0);
  private double now;
  private int cores = 4;
  private int clients = 80;
  private double speed = 1;
  private double shareOfReports;
  private double noise = 0.3;

  private double meanLimit;
  private double utilisation;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 8, 32})
  void settlesALittleAboveTheCapacity(int capacity) {
    cores = capacity;
    clients = 20 * capacity;
    assertSettled();
  }

  @Test
  void followsTheCapacityDownAndUp() {
    for (int capacity : new int[] {16, 2, 16}) {
      cores = capacity;
      assertSettled();
    }
  }

  @Test
  void aChangeInTheMixIsNotAChangeInTheDatabase() {
    for (double share : new double[] {0, 0.5, 0.02, 0}) {
      shareOfReports = share;
      assertSettled();
    }
  }

  @Test
  void aDatabaseThatIsSlowerForGoodIsStillKeptBusy() {
    assertSettled();
    speed = 0.2;
    assertSettled();
    speed = 1;
    assertSettled();
  }

  @Test
  void timesThatVaryWidelyWithinADigestDoNotUpsetIt() {
    noise = 1;
    assertSettled();
  }

  @Test
  void doesNotGrowWithoutDemandAndKeepsItsBounds() {
    clients = 2;
    run(20);
    assertThat(limit.limit()).isEqualTo(4);

    limit = new AdaptiveLimit(6, 9, (long) now);
    clients = 80;
    cores = 1;
    run(30);
    assertThat(meanLimit).isBetween(6.0, 9.0);
    cores = 64;
    run(30);
    assertThat(meanLimit).isBetween(8.5, 9.0);
  }

  @Test
  void aMillionDigestsAreNotKept() {
    UsualTimes times = new UsualTimes();
    for (int i = 0; i < 1_000_000; i++) {
      times.add("digest " + i, 1000);
    }
    assertThat(times.size()).isLessThanOrEqualTo(4000);
  }

  private void assertSettled() {
    run(shareOfReports > 0 ? 120 : 30);
    run(60);
    assertThat(meanLimit).as("limit for %d cores", cores).isBetween(1.2 * cores, 4.0 * cores);
    assertThat(utilisation).as("use of %d cores", cores).isGreaterThan(0.93);
  }

  private void run(int seconds) {
    double began = now;
    meanLimit = 0;
    utilisation = 0;
    while (now - began < seconds * 1e9) {
      while (running.size() < Math.min(clients, limit.limit())) {
        running.add(newStatement());
      }
      double rate = speed * Math.min(1, (double) cores / running.size());
      Statement first = Collections.min(running, Comparator.comparingDouble(each -> each.workLeft));
      double work = first.workLeft;
      running.forEach(each -> each.workLeft -= work);
      now += work / rate;
      meanLimit += limit.limit() * work / rate;
      utilisation += Math.min(1, (double) running.size() / cores) * work / rate;
      running.remove(first);
      limit.record(first.digest, (long) (now - first.start), clients, (long) now);
    }
    meanLimit /= now - began;
    utilisation /= now - began;
  }

  private Statement newStatement() {
    Statement statement = new Statement();
    boolean report = random.nextDouble() < shareOfReports;
    statement.digest = report ? "report" : "lookup";
    statement.workLeft = (report ? 200 : 5) * MILLISECOND * Math.exp(noise * random.nextGaussian());
    statement.start = now;
    return statement;
  }
}
