package dev.jdbcgovernor.benchmarks.statistics;

import com.zaxxer.hikari.HikariConfig;
import dev.jdbcgovernor.benchmarks.NewJvm;
import dev.jdbcgovernor.benchmarks.Route;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.StaleStatistics;
import dev.jdbcgovernor.testing.TestDatabase;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;

/**
 * Times a script's query after its load, in a database of its own.
 *
 * @param asOwner otherwise as a role that has only {@code analyze_function}
 */
record StaleQuery(StaleStatistics script, Route route, boolean asOwner) {

  double millisInThisJvm() throws SQLException, IOException {
    try (TestDatabase db = Engine.POSTGRESQL.create()) {
      TestDatabase user = setUp(db);
      return millis(user.url(), user.user(), user.password());
    }
  }

  double millisInNewJvm() throws SQLException, IOException, InterruptedException {
    try (TestDatabase db = Engine.POSTGRESQL.create()) {
      TestDatabase user = setUp(db);
      List<String> args =
          List.of(script.name(), route.name(), String.valueOf(asOwner), user.url(), user.user());
      return Double.parseDouble(NewJvm.run(StaleQuery.class, List.of(), user.password(), args));
    }
  }

  public static void main(String[] args) throws SQLException, IOException {
    Logger.getLogger("").setLevel(Level.WARNING);
    StaleQuery query =
        new StaleQuery(
            StaleStatistics.valueOf(args[0]),
            Route.valueOf(args[1]),
            Boolean.parseBoolean(args[2]));
    System.out.println(query.millis(args[3], args[4], NewJvm.password()));
  }

  /** Returns the database as the user who runs the query. */
  private TestDatabase setUp(TestDatabase db) throws SQLException {
    db.execute(
        script.section("setup").stream()
            .filter(sql -> !StaleStatistics.belongsToSession(sql))
            .toArray(String[]::new));
    if (asOwner) {
      return db;
    }
    TestDatabase user = db.asNewUser();
    StaleStatistics.installFunction(db, user.user());
    return user;
  }

  private double millis(String url, String user, String password) throws SQLException, IOException {
    HikariConfig config = Route.poolConfig(url, user, password, 1);
    try (Route.Pool pool = route.openWithRules(config, script.rules(!asOwner));
        Connection connection = pool.connect();
        Statement statement = connection.createStatement()) {
      for (String sql : script.section("setup")) {
        if (StaleStatistics.belongsToSession(sql)) {
          statement.execute(sql);
        }
      }
      for (String sql : script.section("load")) {
        statement.execute(sql);
      }
      String query = script.section("query").get(0);
      long start = System.nanoTime();
      statement.execute(query);
      return (System.nanoTime() - start) / 1e6;
    }
  }
}
