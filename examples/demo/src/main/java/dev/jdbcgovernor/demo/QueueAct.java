package dev.jdbcgovernor.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.zaxxer.hikari.HikariDataSource;
import dev.jdbcgovernor.GovernedDataSource;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Locale;
import javax.sql.DataSource;

/** The same flood of reports beside lookups, without and with the governor. */
final class QueueAct {
  private static final String RULES = "demo-rules.yaml";
  private static final int REPORT_THREADS = 40;
  private static final Duration REPORT_TIME = Duration.ofMillis(200);
  private static final String ROW = "   %-24s %8s %11s %11s %11s %8s%n";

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

    Flood.Result idle;
    Flood.Result ungoverned;
    try (HikariDataSource pool = shop.newPool()) {
      measure("Warming up", pool, 0, floodLength.dividedBy(6));
      idle = measure("No reports", pool, 0, floodLength.dividedBy(3));
      ungoverned = measure("Reports, no governor", pool, REPORT_THREADS, floodLength);
    }
    Flood.Result governed;
    // This is all that an application has to change.
    try (GovernedDataSource pool =
        GovernedDataSource.builder(shop.newPool()).rules("classpath:" + RULES).build()) {
      measure("Warming up", pool, 0, floodLength.dividedBy(6));
      governed = measure("Reports, with governor", pool, REPORT_THREADS, floodLength);
    }

    out.println();
    out.printf(ROW, "", "Lookups", "median", "p99", "slowest", "Reports");
    printRow("No reports", idle);
    printRow("Reports, no governor", ungoverned);
    printRow("Reports, with governor", governed);
    out.println();
    out.println("   A report that waits for its turn holds no connection, so lookups find one.");
    out.println("   The price is the limit itself: fewer reports finish.");
  }

  private void introduce() throws IOException {
    out.printf("%n1. Reports flood a pool of %d connections%n%n", Shop.POOL_SIZE);
    out.printf(
        "   %d threads run reports, each held for %d ms by a sleep in the database.%n",
        REPORT_THREADS, REPORT_TIME.toMillis());
    out.printf("   One more thread looks customers up by key. The governor's rules:%n%n");
    try (InputStream rules = requireNonNull(QueueAct.class.getResourceAsStream("/" + RULES))) {
      out.println(new String(rules.readAllBytes(), UTF_8).indent(5));
    }
  }

  private void createTables() throws SQLException {
    shop.execute(
        "CREATE TABLE {shop}.customers (id int PRIMARY KEY, name varchar(40))",
        "INSERT INTO {shop}.customers SELECT n, 'Customer ' || n FROM " + shop.numbers(1_000),
        "CREATE TABLE {shop}.orders (id int PRIMARY KEY, total int)",
        "INSERT INTO {shop}.orders SELECT n, mod(n, 500) FROM " + shop.numbers(5_000));
  }

  private Flood.Result measure(String label, DataSource pool, int reportThreads, Duration length)
      throws SQLException, InterruptedException {
    String lookup = shop.sql("SELECT name FROM {shop}.customers WHERE id = 42");
    String report =
        shop.sql("SELECT sum(total), " + shop.sleep(REPORT_TIME) + " FROM {shop}.orders");
    out.printf("   %-24s ", label);
    try {
      return new Flood(pool, lookup, report).run(reportThreads, length, () -> out.print('.'));
    } finally {
      out.println();
    }
  }

  private void printRow(String label, Flood.Result result) {
    out.printf(
        ROW,
        label,
        result.lookupNanos().size(),
        millis(result.lookupPercentile(50)),
        millis(result.lookupPercentile(99)),
        millis(result.lookupPercentile(100)),
        result.reports());
  }

  private static String millis(long nanos) {
    return String.format(Locale.ROOT, "%,.2f ms", nanos / 1e6);
  }
}
