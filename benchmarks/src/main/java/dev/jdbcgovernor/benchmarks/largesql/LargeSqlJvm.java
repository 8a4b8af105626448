package dev.jdbcgovernor.benchmarks.largesql;

import com.zaxxer.hikari.HikariConfig;
import dev.jdbcgovernor.benchmarks.NewJvm;
import dev.jdbcgovernor.benchmarks.Route;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.TestDatabase;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Times one large statement in a new JVM, where the governor has parsed nothing yet. */
final class LargeSqlJvm {
  static final int HEAP_MEGABYTES = 192;
  static final int EXECUTIONS = 4;

  /**
   * H2 in memory cannot be reached from another JVM, so each makes its own. Its query cache would
   * keep every large statement and exhaust the heap, on the bare driver too.
   */
  private static final String H2_URL = "jdbc:h2:mem:large;QUERY_CACHE_SIZE=0";

  /** One execution, whose outcome is "ok" or names the failure. */
  record Timing(double millis, String outcome) {}

  private LargeSqlJvm() {}

  static List<Timing> fork(TestDatabase db, Route route, LargeStatement statement)
      throws IOException, InterruptedException {
    String url = db.engine() == Engine.H2 ? H2_URL : db.url();
    return NewJvm.run(
            LargeSqlJvm.class,
            List.of("-Xmx" + HEAP_MEGABYTES + "m", "-XX:+ExitOnOutOfMemoryError"),
            db.password(),
            List.of(url, db.user(), route.name(), statement.name()))
        .lines()
        .map(line -> line.split(" ", 2))
        .map(parts -> new Timing(Long.parseLong(parts[0]) / 1e6, parts[1]))
        .toList();
  }

  public static void main(String[] args) throws SQLException {
    Logger.getLogger("").setLevel(Level.WARNING);
    String password = NewJvm.password();
    HikariConfig config = Route.poolConfig(args[0], args[1], password, 2);
    LargeStatement statement = LargeStatement.valueOf(args[3]);
    try (Connection bare = DriverManager.getConnection(args[0], args[1], password);
        Statement setUp = bare.createStatement();
        Route.Pool pool = Route.valueOf(args[2]).open(config, "large-sql.yaml");
        Connection connection = pool.connect()) {
      setUp.execute("CREATE TABLE IF NOT EXISTS items (id int, note varchar(100))");
      for (int i = 0; i < EXECUTIONS; i++) {
        setUp.execute("TRUNCATE TABLE items");
        String sql = statement.sql(i);
        long start = System.nanoTime();
        String outcome = execute(connection, sql);
        System.out.println((System.nanoTime() - start) + " " + outcome);
      }
    }
  }

  private static String execute(Connection connection, String sql) {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
      return "ok";
    } catch (SQLException e) {
      return "SQLState " + e.getSQLState();
    } catch (StackOverflowError e) {
      return "stack overflow";
    }
  }
}
