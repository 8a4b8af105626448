package dev.jdbcgovernor.benchmarks.scale;

import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.QueueSnapshot;
import dev.jdbcgovernor.benchmarks.Heap;
import dev.jdbcgovernor.benchmarks.LoadRun;
import dev.jdbcgovernor.benchmarks.Route;
import dev.jdbcgovernor.benchmarks.Samples;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.TestDatabase;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A schema for each tenant, all with the same tables and statements, on PostgreSQL. */
record ManyTables(int schemas) implements LoadRun {
  private static final int TABLES_A_SCHEMA = 10;
  private static final int HEAP_BOUND_MEGABYTES = 64;
  private static final int LATER_VISITS = 3;
  private static final String RULES =
      "queues: {tenants: {max_concurrency: 4, classifiers: {reads: {read_table: 'tenant_*.*'}}}}";

  /** Median times of a statement. The bare driver's grow too, with the server's own caches. */
  private record Stage(
      double firstMicros,
      double laterMicros,
      double bareMicros,
      double megabytes,
      int tablesTraced) {}

  @Override
  public String measure() throws Exception {
    double before = Heap.liveMegabytes();
    // Unrecorded, or the tenth would pay for the JIT.
    run(Math.max(1, schemas / 5));
    Stage tenth = run(Math.max(1, schemas / 10));
    Stage full = run(schemas);
    Growth growth = new Growth("Tables, ten to a schema", schemas * TABLES_A_SCHEMA);
    growth.level("Median µs of a table's first statement", tenth.firstMicros(), full.firstMicros());
    growth.level("Median µs of one over a second later", tenth.laterMicros(), full.laterMicros());
    growth.note("The same on the bare driver", tenth.bareMicros(), full.bareMicros());
    growth.bounded(
        "MB of heap added",
        tenth.megabytes() - before,
        full.megabytes() - before,
        HEAP_BOUND_MEGABYTES);
    growth.note("Tables with predicate columns", tenth.tablesTraced(), full.tablesTraced());
    return growth.toString();
  }

  private static Stage run(int schemas) throws Exception {
    try (TestDatabase db = Engine.POSTGRESQL.create()) {
      db.execute(
          IntStream.range(0, schemas).mapToObj(ManyTables::definition).toArray(String[]::new));
      try (Route.Pool pool =
              Route.WRAPPED_POOL.openWithRules(
                  Route.poolConfig(db.url(), db.user(), db.password(), 1), RULES);
          Connection governed = pool.connect();
          Connection bare = db.connect()) {
        Samples first = new Samples();
        Samples later = new Samples();
        Samples plain = new Samples();
        for (int schema = 0; schema < schemas; schema++) {
          visit(governed, schema, first);
          visit(bare, schema, new Samples());
        }
        int traced = awaitTracing(Governor.of(governed), schemas * TABLES_A_SCHEMA);
        for (int pass = 0; pass < LATER_VISITS; pass++) {
          // A plan is made again after a second. A tenth, gone through faster, would be spared
          // that.
          Thread.sleep(1100);
          for (int schema = 0; schema < schemas; schema++) {
            visit(governed, schema, later);
            visit(bare, schema, plain);
          }
        }
        Governor governor = Governor.of(governed);
        long classified =
            governor.getQueues().stream()
                .filter(queue -> queue.name().equals("tenants"))
                .mapToLong(QueueSnapshot::executions)
                .sum();
        Growth.require(
            classified == first.count() + later.count(),
            "Only " + classified + " statements reached their queue");
        return new Stage(
            first.median(), later.median(), plain.median(), Heap.liveMegabytes(), traced);
      }
    }
  }

  /** Predicate columns are traced in the background, some seconds late. */
  private static int awaitTracing(Governor governor, int tables) throws InterruptedException {
    for (int second = 0; second < 60 && governor.getPredicateColumns().size() < tables; second++) {
      Thread.sleep(1000);
    }
    return governor.getPredicateColumns().size();
  }

  private static String definition(int schema) {
    return IntStream.range(0, TABLES_A_SCHEMA)
        .mapToObj(table -> " CREATE TABLE table_" + table + " (id int, owner int, amount bigint)")
        .collect(Collectors.joining("", "CREATE SCHEMA tenant_" + schema, ""));
  }

  private static void visit(Connection connection, int schema, Samples micros) throws SQLException {
    connection.setSchema("tenant_" + schema);
    for (int table = 0; table < TABLES_A_SCHEMA; table++) {
      long start = System.nanoTime();
      try (PreparedStatement statement =
          connection.prepareStatement("SELECT amount FROM table_" + table + " WHERE owner = ?")) {
        statement.setInt(1, schema);
        statement.execute();
      }
      micros.add((System.nanoTime() - start) / 1e3);
    }
  }
}
