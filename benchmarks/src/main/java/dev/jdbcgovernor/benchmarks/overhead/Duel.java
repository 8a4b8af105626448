package dev.jdbcgovernor.benchmarks.overhead;

import com.zaxxer.hikari.HikariDataSource;
import dev.jdbcgovernor.GovernedDataSource;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.runner.IterationType;

/**
 * One JMH fork: a contender and its baseline, taking turns.
 *
 * <p>JVMs differ from each other, and a shared machine from second to second, by more than a thin
 * wrapper adds. So each JMH iteration is a short slice for one side, in the order ABBA, and only
 * neighbouring slices are compared. No two wrappers share a fork, since they would spoil each
 * other's inlining.
 */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH fills the parameters and calls the set-up.
public class Duel {
  /** No thread of a workload ever waits under this limit. */
  static final int ROOMY_LIMIT = 32;

  static final int CLASSIFIERS = 100;

  @Param("PREPARED")
  public Workload workload;

  @Param("GOVERNOR")
  public Contender contender;

  @Param("NOTHING")
  public String kind;

  @Param("none")
  public String url;

  @Param("none")
  public String user;

  @Param("none")
  public String password;

  DataSource baseline;
  DataSource challenger;
  Class<? extends Client> baselineCode;
  Class<? extends Client> challengerCode;
  boolean baselinesTurn;

  private final List<Conditions> conditions = new ArrayList<>();

  /** Held open, so that the governor's state lasts for the whole fork. */
  private final List<Connection> witnesses = new ArrayList<>();

  private Target target;
  private int warmUps;
  private int slices;

  static boolean isBaseline(int slice) {
    return slice % 4 == 0 || slice % 4 == 3;
  }

  @Setup(Level.Trial)
  public void open() throws IOException, SQLException, IllegalAccessException {
    baselineCode = Client.newCopy();
    challengerCode = Client.newCopy();
    java.util.logging.Logger.getLogger("").setLevel(java.util.logging.Level.WARNING);
    target = new Target(url, user, password).orEmbedded(Target.Kind.valueOf(kind));
    boolean scaling = workload == Workload.CLASSIFIERS;
    baseline = scaling ? checked(contender, 10) : checked(Contender.BARE, CLASSIFIERS);
    challenger = checked(contender, scaling ? 1000 : CLASSIFIERS);
  }

  private DataSource checked(Contender side, int classifiers) throws IOException, SQLException {
    int limit = workload == Workload.HAND_OFFS ? Workload.HAND_OFF_SLOTS : ROOMY_LIMIT;
    DataSource source =
        side.open(target, workload == Workload.POOLED, Shop.rules(classifiers, limit));
    Connection connection = source.getConnection();
    witnesses.add(connection);
    try (PreparedStatement statement = connection.prepareStatement(Shop.LOOKUP)) {
      statement.setInt(1, 1);
      try (ResultSet rows = statement.executeQuery()) {
        Conditions.require(rows.next() != kind.equals("NOTHING"), "the wrong driver answered");
      }
      Conditions.require(side.hasRun(statement), side.label + " is not what is in the path");
    }
    if (side == Contender.GOVERNOR) {
      conditions.add(new Conditions(connection));
    }
    return source;
  }

  @Setup(Level.Iteration)
  public void nextTurn(IterationParams iteration) throws SQLException {
    // The contender's code includes the baseline's, and so gets most of the warm-up.
    baselinesTurn =
        iteration.getType() == IterationType.WARMUP ? warmUps++ % 4 == 0 : isBaseline(slices++);
    if (workload == Workload.BATCH) {
      try (Statement statement = witnesses.get(0).createStatement()) {
        statement.execute("TRUNCATE TABLE sales");
      }
    }
  }

  @TearDown(Level.Trial)
  public void check() throws InterruptedException, SQLException {
    for (Conditions each : conditions) {
      each.checkAfter(workload);
    }
    for (Connection witness : witnesses) {
      witness.close();
    }
    for (DataSource source : List.of(baseline, challenger)) {
      if (source instanceof GovernedDataSource governed) {
        governed.close();
      } else if (source.isWrapperFor(HikariDataSource.class)) {
        source.unwrap(HikariDataSource.class).close();
      }
    }
  }
}
