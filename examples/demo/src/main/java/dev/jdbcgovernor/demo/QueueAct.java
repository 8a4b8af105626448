package dev.jdbcgovernor.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.HikariPoolMXBean;
import dev.jdbcgovernor.GovernedDataSource;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.sql.SQLException;
import java.time.Duration;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Locale;
import javax.sql.DataSource;

/** The same flood of reports beside lookups, without the governor, with no rules, and with one. */
final class QueueAct {
  private static final String RULES = "demo-rules.yaml";
  private static final int REPORT_THREADS = 40;
  private static final Duration REPORT_TIME = Duration.ofMillis(200);
  private static final String ROW = "   %-24s %8s %11s %11s %11s %8s %12s%n";
  private static final String REPORT_TAG = "/*job='report'*/";

  private record Row(String label, Flood.Result result, long meanConnections) {}

  private final Shop shop;
  private final Duration floodLength;
  private final PrintStream out;

  QueueAct(Shop shop, Duration floodLength, PrintStream out) {
    this.shop = shop;
    this.floodLength = floodLength;
    this.out = out;
  }

  void play() throws IOException, SQLException, InterruptedException {
    introduce();
    createTables();

    Row idle;
    Row ungoverned;
    try (HikariDataSource pool = shop.newPool()) {
      warmUp(pool);
      idle = measure("No reports", pool, 0, floodLength.dividedBy(3));
      ungoverned = measure("Reports, no governor", pool, REPORT_THREADS, floodLength);
    }
    Row withNoRules;
    // This is all that an application has to change.
    try (GovernedDataSource pool = GovernedDataSource.builder(shop.newPool()).build()) {
      warmUp(pool);
      withNoRules = measure("Governor, no rules", pool, REPORT_THREADS, floodLength);
    }
    Row withRule;
    try (GovernedDataSource pool =
        GovernedDataSource.builder(shop.newPool()).rules("classpath:" + RULES).build()) {
      warmUp(pool);
      withRule = measure("Governor and a rule", pool, REPORT_THREADS, floodLength);
    }

    out.println();
    out.printf(ROW, "", "Lookups", "median", "p99", "slowest", "Reports", "Connections");
    List.of(idle, ungoverned, withNoRules, withRule).forEach(this::print);
    explain();
  }

  private void introduce() {
    out.printf("%n1. Reports flood a pool of %d connections%n%n", Shop.POOL_SIZE);
    out.printf(
        "   %d threads run reports, each held for %d ms by a sleep in the database.%n",
        REPORT_THREADS, REPORT_TIME.toMillis());
    out.printf("   One more thread looks customers up by key.%n%n");
  }

  private void explain() throws IOException {
    out.printf(
        "%n   With no rules, the governor sees that reports hold their connections for long.%n");
    out.printf("   It keeps a few connections for quick work, and the reports get the rest.%n%n");
    out.printf("   A rule adds a hard limit, which spares the database. Fewer reports finish.%n");
    out.printf("   This one matches the comment %s in the report's SQL:%n%n", REPORT_TAG);
    try (InputStream rules = requireNonNull(QueueAct.class.getResourceAsStream("/" + RULES))) {
      out.print(new String(rules.readAllBytes(), UTF_8).indent(5));
    }
  }

  private void createTables() throws SQLException {
    shop.execute(
        "CREATE TABLE {shop}.customers (id int PRIMARY KEY, name varchar(40))",
        "INSERT INTO {shop}.customers SELECT n, 'Customer ' || n FROM " + shop.numbers(1_000),
        "CREATE TABLE {shop}.orders (id int PRIMARY KEY, total int)",
        "INSERT INTO {shop}.orders SELECT n, mod(n, 500) FROM " + shop.numbers(5_000));
  }

  private void warmUp(DataSource pool) throws SQLException, InterruptedException {
    measure("Warming up", pool, 0, floodLength.dividedBy(6));
  }

  private Row measure(String label, DataSource pool, int reportThreads, Duration length)
      throws SQLException, InterruptedException {
    String lookup = shop.sql("SELECT name FROM {shop}.customers WHERE id = 42");
    String report =
        shop.sql(
            "SELECT sum(total), " + shop.sleep(REPORT_TIME) + " FROM {shop}.orders " + REPORT_TAG);
    HikariDataSource hikari = pool.unwrap(HikariDataSource.class);
    IntSummaryStatistics inUse = new IntSummaryStatistics();
    Runnable onTick =
        () -> {
          out.print('.');
          // The pool starts with its first connection.
          HikariPoolMXBean started = hikari.getHikariPoolMXBean();
          inUse.accept(started == null ? 0 : started.getActiveConnections());
        };
    out.printf("   %-24s ", label);
    try {
      Flood.Result result = new Flood(pool, lookup, report).run(reportThreads, length, onTick);
      return new Row(label, result, Math.round(inUse.getAverage()));
    } finally {
      out.println();
    }
  }

  private void print(Row row) {
    Flood.Result result = row.result();
    out.printf(
        ROW,
        row.label(),
        result.lookupNanos().size(),
        millis(result.lookupPercentile(50)),
        millis(result.lookupPercentile(99)),
        millis(result.lookupPercentile(100)),
        result.reports(),
        row.meanConnections());
  }

  private static String millis(long nanos) {
    return String.format(Locale.ROOT, "%,.2f ms", nanos / 1e6);
  }
}
