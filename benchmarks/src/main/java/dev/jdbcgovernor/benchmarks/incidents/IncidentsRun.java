package dev.jdbcgovernor.benchmarks.incidents;

import static dev.jdbcgovernor.benchmarks.MarkdownTable.decimal;

import dev.jdbcgovernor.benchmarks.LoadRun;
import dev.jdbcgovernor.benchmarks.MarkdownTable;
import dev.jdbcgovernor.benchmarks.Options;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.TestDatabase;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/** With no rules, do lookups stay fast whatever takes the pool? */
public final class IncidentsRun implements LoadRun {
  private static final String CONDITIONS =
      """
      %d threads do the heavy work for %d s, with %d connections in all. One thread runs a lookup, pauses
      1 ms, and repeats. Times are in milliseconds, include the wait for a connection, and count from the
      incident's first moment. The idle p99 is that of the same pool just before.
      """;

  private final Duration length;
  private final List<Incident> incidents;
  private final List<Setup> setups;

  public IncidentsRun(Options options) {
    length = Duration.ofSeconds(options.number("seconds", 6, 1));
    incidents = options.anyOf("only", List.of(Incident.values()), incident -> incident.label);
    setups = options.anyOf("setups", List.of(Setup.values()), setup -> setup.label);
  }

  @Override
  public String measure() throws Exception {
    MarkdownTable table =
        new MarkdownTable(
            2,
            "Heavy work",
            "Setup",
            "Idle p99",
            "Lookups",
            "p99",
            "Slowest",
            "Heavy work's share");
    try (TestDatabase db = createDatabase()) {
      for (Incident incident : incidents) {
        for (Setup setup : setups) {
          System.err.println(incident.label + ": " + setup.label);
          try (Setup.Pools pools = setup.open(db)) {
            Outage outage = new Outage(incident, pools);
            outage.run(db, length);
            table.row(
                incident.label,
                setup.label,
                decimal(outage.idleMillis.percentile(99), 2),
                decimal(outage.lookupMillis.count(), 0),
                decimal(outage.lookupMillis.percentile(99), 2),
                decimal(outage.lookupMillis.max(), 0),
                decimal(100 * outage.heavyShare(), 0) + "%");
          }
        }
      }
    }
    return table
        + "\n"
        + CONDITIONS.formatted(Outage.HEAVY_THREADS, length.toSeconds(), Setup.POOL_SIZE);
  }

  static TestDatabase createDatabase() throws SQLException {
    TestDatabase db = Engine.POSTGRESQL.create();
    db.execute(
        "CREATE TABLE customers (id int PRIMARY KEY, name text)",
        "INSERT INTO customers SELECT n, 'Customer ' || n FROM generate_series(1, 1000) n",
        "CREATE TABLE counters (id int PRIMARY KEY, n bigint)",
        "INSERT INTO counters VALUES (1, 0)",
        "ANALYZE customers, counters");
    return db;
  }
}
