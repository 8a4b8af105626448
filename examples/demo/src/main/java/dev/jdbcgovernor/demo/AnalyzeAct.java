package dev.jdbcgovernor.demo;

import com.zaxxer.hikari.HikariDataSource;
import dev.jdbcgovernor.GovernedDataSource;
import java.io.PrintStream;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.StringJoiner;
import javax.sql.DataSource;

/** A new tenant's rows are loaded into two tables and joined, and the ANALYZE in between. */
final class AnalyzeAct {
  private static final List<String> TABLES = List.of("invoices", "payments");
  private static final int OLD_ROWS = 100_000;

  /** Under a tenth of the table, so autovacuum would not analyze it, however long we waited. */
  private static final int NEW_ROWS = 6000;

  private static final int DETAIL_COLUMNS = 9;
  private static final String QUERY =
      """
      SELECT count(*) FROM {shop}.invoices i
      JOIN {shop}.payments p ON p.invoice_no = i.invoice_no
      WHERE i.tenant_id = 99 AND p.tenant_id = 99""";

  private final Shop shop;
  private final PrintStream out;

  AnalyzeAct(Shop shop, PrintStream out) {
    this.shop = shop;
    this.out = out;
  }

  void play() throws SQLException, InterruptedException, DemoException {
    out.printf("%n2. A load makes the statistics stale%n%n");
    out.printf(
        "   Two analyzed tables of %,d rows each get %,d rows of a new tenant. Then:%n",
        OLD_ROWS, NEW_ROWS);
    shop.sql(QUERY).lines().forEach(line -> out.printf("     %s%n", line));
    out.println();
    if (shop.isPostgres()) {
      createTables();
      try (HikariDataSource pool = shop.newPool()) {
        loadAndJoin("No governor", pool);
      }
    }
    createTables();
    try (GovernedDataSource pool = GovernedDataSource.builder(shop.newPool()).build()) {
      loadAndJoin("With governor", pool);
      out.printf("%n   That time includes the wait for these, from governor.analyze_log:%n%n");
      AnalyzeLog.print(pool, TABLES.size(), out);
    }
    out.printf(
        shop.isPostgres()
            ? "%n   Without them, the planner expects one row of that tenant and picks a nested loop.%n"
            : "%n   H2 analyzes all columns, and plans this join well either way."
                + "%n   Give the demo a PostgreSQL URL to see the gain.%n");
  }

  /** Wide, since that is where it pays to analyze only some of the columns. */
  private void createTables() throws SQLException {
    StringJoiner columns = new StringJoiner(", ").add("tenant_id int, invoice_no int, amount int");
    for (int i = 1; i <= DETAIL_COLUMNS; i++) {
      columns.add("detail_" + i + " int");
    }
    for (String name : TABLES) {
      String table = "{shop}." + name;
      shop.execute(
          "DROP TABLE IF EXISTS " + table,
          "CREATE TABLE " + table + " (" + columns + ")",
          insert(name, "mod(n, 20)", OLD_ROWS),
          "CREATE INDEX ON " + table + (shop.isPostgres() ? " (tenant_id)" : " (invoice_no)"));
      shop.analyze(table);
    }
  }

  private void loadAndJoin(String label, DataSource pool) throws SQLException {
    try (Connection connection = pool.getConnection();
        Statement statement = connection.createStatement()) {
      for (String table : TABLES) {
        statement.executeUpdate(insert(table, "99", NEW_ROWS));
      }
      long start = System.nanoTime();
      try (ResultSet row = statement.executeQuery(shop.sql(QUERY))) {
        row.next();
        long millis = (System.nanoTime() - start) / 1_000_000;
        out.printf("   %-13s  counts %,d rows in %,6d ms%n", label, row.getLong(1), millis);
      }
    }
  }

  private String insert(String table, String tenant, int rows) {
    return shop.sql(
        "INSERT INTO {shop}.%s (tenant_id, invoice_no, amount) SELECT %s, n, mod(n, 500) FROM %s"
            .formatted(table, tenant, shop.numbers(rows)));
  }
}
