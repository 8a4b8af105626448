package dev.jdbcgovernor.demo;

import dev.jdbcgovernor.GovernedDataSource;
import java.io.PrintStream;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.StringJoiner;
import javax.sql.DataSource;

/** A load and a query, and the ANALYZE that follows them. */
final class AnalyzeAct {
  private static final int ROWS = 20_000;
  private static final int DETAIL_COLUMNS = 17;
  private static final Duration PATIENCE = Duration.ofSeconds(20);
  private static final String QUERY =
      "SELECT count(*) FROM {shop}.shipments WHERE region = 7 AND status = 2";

  private final Shop shop;
  private final PrintStream out;

  AnalyzeAct(Shop shop, PrintStream out) {
    this.shop = shop;
    this.out = out;
  }

  void play() throws SQLException, InterruptedException, DemoException {
    out.printf("%n2. A load makes a table's statistics stale%n%n");
    createTable();
    try (GovernorLog log = new GovernorLog();
        GovernedDataSource pool = GovernedDataSource.builder(shop.newPool()).build()) {
      out.printf("   The governor notes the columns that queries filter on:%n");
      out.printf("     %s%n", shop.sql(QUERY));
      out.printf("   It counts %,d rows.%n", count(pool));
      out.printf("   Loaded %,d rows, and committed.%n", load(pool));
      out.printf("   Now the query counts %,d rows.%n", count(pool));
      String analyze = log.awaitLineStartingWith("Ran ANALYZE", PATIENCE);
      out.printf("   Meanwhile, on a connection of its own, the governor logged:%n");
      out.printf("     %s%n", analyze);
    }
  }

  /** Wide, since that is where it pays to analyze only some of the columns. */
  private void createTable() throws SQLException {
    StringJoiner columns = new StringJoiner(", ").add("id int, region int, status int");
    for (int i = 1; i <= DETAIL_COLUMNS; i++) {
      columns.add("detail_" + i + " int DEFAULT 0");
    }
    shop.execute("CREATE TABLE {shop}.shipments (" + columns + ")");
  }

  private int load(DataSource pool) throws SQLException {
    String insert =
        "INSERT INTO {shop}.shipments (id, region, status) SELECT n, mod(n, 50), mod(n, 3) FROM ";
    try (Connection connection = pool.getConnection();
        Statement statement = connection.createStatement()) {
      return statement.executeUpdate(shop.sql(insert + shop.numbers(ROWS)));
    }
  }

  private long count(DataSource pool) throws SQLException {
    try (Connection connection = pool.getConnection();
        Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(shop.sql(QUERY))) {
      row.next();
      return row.getLong(1);
    }
  }
}
