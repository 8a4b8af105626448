package dev.jdbcgovernor.benchmarks;

import dev.jdbcgovernor.benchmarks.fleet.FleetRun;
import dev.jdbcgovernor.benchmarks.flood.FloodRun;
import dev.jdbcgovernor.benchmarks.hotrow.HotRowRun;
import dev.jdbcgovernor.benchmarks.http.HttpRun;
import dev.jdbcgovernor.benchmarks.incidents.IncidentsRun;
import dev.jdbcgovernor.benchmarks.incidents.UniformLoadRun;
import dev.jdbcgovernor.benchmarks.largesql.LargeSqlRun;
import dev.jdbcgovernor.benchmarks.overhead.BorrowLoopRun;
import dev.jdbcgovernor.benchmarks.overhead.OverheadRun;
import dev.jdbcgovernor.benchmarks.policies.PoliciesRun;
import dev.jdbcgovernor.benchmarks.scale.ScaleRun;
import dev.jdbcgovernor.benchmarks.soak.SoakRun;
import dev.jdbcgovernor.benchmarks.statistics.AnalyzeCostRun;
import dev.jdbcgovernor.benchmarks.statistics.LifeCycleRun;
import dev.jdbcgovernor.benchmarks.statistics.StaleStatisticsRun;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.opentest4j.TestAbortedException;

/** The command line: picks a load run by name. */
public final class Benchmarks {
  private static final String USAGE =
      """
      Usage: benchmarks/run <name> [--option=value ...]

      overhead    What a statement costs beside p6spy, datasource-proxy, OpenTelemetry and Druid, by JMH
                  --rounds=2  --length-percent=100  --chart=<SVG file>  --jvm-args=<for the forks>
                  --only=<prepared, pooled, literals, read, batch, lookups, hand-offs, classifiers or first>
                  --on=<nothing, h2 or postgresql>  --contenders=<such as governor,p6spy>
      borrow-loop The same for borrow, statement and return, in one plain loop beside p6spy
                  --rounds=100
      soak        Mixed work under rule changes, cancels, kills and restarts, on PostgreSQL; fails on a leak
                  --seconds=600  --seed=<random>
      scale       A million statements, 10,000 tables and 10,000 virtual threads, against a tenth of each
                  --size-percent=100  --only=<statements, tables or threads>
      incidents   Lookups beside ten kinds of heavy work, with no rules, on PostgreSQL
                  --seconds=6  --only=<parts of incidents' names>  --setups=<hikari, two or governor>
      uniform-load
                  What the pool gate costs a load of only long or only short work, on PostgreSQL
                  --rounds=11  --round-ms=1500  --only=<parts of loads' names>
      flood       Lookups beside a flood of reports, on PostgreSQL
                  --seconds=10  --retry-pause-ms=20  --pool-timeout-ms=3000  --only=<part of a case's name>
      http        Quick requests beside slow ones that outnumber the request threads, in the sample shop
                  --clients=300  --seconds=20  --warm-up-seconds=20  --only=<alone, obey or at once>  --shop=<its jar>
      hot-row     Transactions on one row through a queue of 2, direct and through PgBouncer
                  --seconds=3  --rounds=5  --warm-up-seconds=10
      policies    Fairness, big queries, the automatic limit, dry runs, rates and timeouts, on PostgreSQL
                  --seconds=10  --only=<fairness, big, auto, observe or memory>
      fleet       What admission through Redis adds to a statement, and how much of it Redis carries
                  --seconds=10  --only=<latency or capacity>
      large-sql   Time added to four very large statements, on H2, PostgreSQL and MariaDB
                  --rounds=3  --only=<part of a database's name>
      stale-statistics
                  The query after a load, without and with the governor's ANALYZE, on PostgreSQL
                  --rounds=3  --only=<part of a script's name>
      analyze-cost
                  What ANALYZE costs a wide table, an OLTP load and a loop of bulk loads, on PostgreSQL
                  --seconds=20  --rounds=3  --only=<wide, oltp or bulk>
      life-cycles The pages that random lives of a small schema read, bare and governed; fails past twice as many
                  --cycles=200  --seed=1""";

  private Benchmarks() {}

  public static void main(String[] args) throws Exception {
    Logger.getLogger("").setLevel(Level.WARNING);
    LoadRun run;
    try {
      run = choose(List.of(args));
    } catch (IllegalArgumentException e) {
      System.err.println(e.getMessage() + "\n\n" + USAGE);
      System.exit(2);
      return;
    }
    try {
      String markdown = run.measure();
      System.out.printf("%s%n%s%n", markdown, platform());
    } catch (TestAbortedException serverNotInstalled) {
      System.err.println(serverNotInstalled.getMessage());
      System.exit(1);
    }
  }

  private static LoadRun choose(List<String> args) {
    if (args.isEmpty()) {
      throw new IllegalArgumentException("Name a run.");
    }
    Options options = new Options(args.subList(1, args.size()));
    LoadRun run =
        switch (args.get(0)) {
          case "overhead" -> new OverheadRun(options);
          case "borrow-loop" -> new BorrowLoopRun(options);
          case "soak" -> new SoakRun(options);
          case "scale" -> new ScaleRun(options);
          case "incidents" -> new IncidentsRun(options);
          case "uniform-load" -> new UniformLoadRun(options);
          case "flood" -> new FloodRun(options);
          case "http" -> new HttpRun(options);
          case "hot-row" -> new HotRowRun(options);
          case "fleet" -> new FleetRun(options);
          case "large-sql" -> new LargeSqlRun(options);
          case "stale-statistics" -> new StaleStatisticsRun(options);
          case "analyze-cost" -> new AnalyzeCostRun(options);
          case "life-cycles" -> new LifeCycleRun(options);
          case "policies" -> new PoliciesRun(options);
          default -> throw new IllegalArgumentException("Unknown run: " + args.get(0));
        };
    options.rejectUnread();
    return run;
  }

  private static String platform() {
    return "Java %s on %s %s, with %d cores shared by the clients and the server."
        .formatted(
            Runtime.version(),
            System.getProperty("os.name"),
            System.getProperty("os.arch"),
            Runtime.getRuntime().availableProcessors());
  }
}
