package dev.jdbcgovernor.benchmarks.overhead;

import dev.jdbcgovernor.benchmarks.NewJvm;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Times a JVM's way to its first row: setting up the wrapper, connecting, and one lookup. */
public final class FirstStatement {
  private static final int JVMS_A_ROUND = 2;

  private FirstStatement() {}

  /** Each JVM of a contender is paired with the bare one that ran just before them all. */
  static void measure(Case row, Target server, List<String> jvmArgs, Map<Contender, Pairs> into)
      throws IOException, InterruptedException {
    Path rules = Shop.rules(Duel.CLASSIFIERS, Duel.ROOMY_LIMIT);
    for (int i = 0; i < JVMS_A_ROUND; i++) {
      Pairs.Cost bare = fork(row, Contender.BARE, server, rules, jvmArgs);
      for (Map.Entry<Contender, Pairs> each : into.entrySet()) {
        each.getValue().add(bare, fork(row, each.getKey(), server, rules, jvmArgs));
      }
    }
  }

  private static Pairs.Cost fork(
      Case row, Contender contender, Target server, Path rules, List<String> jvmArgs)
      throws IOException, InterruptedException {
    List<String> args =
        List.of(contender.name(), row.kind().name(), server.url(), server.user(), rules.toString());
    String output = NewJvm.run(FirstStatement.class, jvmArgs, server.password(), args);
    // A profiler may print as well.
    String nanos = output.lines().filter(line -> line.matches("\\d+")).findFirst().orElseThrow();
    return new Pairs.Cost(Long.parseLong(nanos), 0);
  }

  public static void main(String[] args) throws SQLException {
    Logger.getLogger("").setLevel(Level.WARNING);
    Contender contender = Contender.valueOf(args[0]);
    Target target =
        new Target(args[2], args[3], NewJvm.password()).orEmbedded(Target.Kind.valueOf(args[1]));
    // Finding the class path's many drivers is no contender's cost.
    DriverManager.getDrivers();
    long start = System.nanoTime();
    try (Connection connection = contender.open(target, false, Path.of(args[4])).getConnection();
        PreparedStatement statement = connection.prepareStatement(Shop.LOOKUP)) {
      statement.setInt(1, 1);
      try (ResultSet rows = statement.executeQuery()) {
        Conditions.require(rows.next(), "no row came");
        System.out.println(System.nanoTime() - start);
      }
      Conditions.require(
          contender.hasRun(statement), contender.label + " is not what is in the path");
    }
  }
}
