package dev.jdbcgovernor.benchmarks.overhead;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.Semaphore;
import javax.sql.DataSource;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/** The benchmarks. Each runs the {@link Client} of the side whose turn it is. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH calls the set-up.
public class Statements {
  private static final Semaphore FAIR = new Semaphore(Workload.HAND_OFF_SLOTS, true);

  private Client baseline;
  private Client challenger;

  @Setup(Level.Trial)
  public void connect(Duel duel) throws SQLException, ReflectiveOperationException {
    baseline = client(duel.baselineCode, duel.baseline, duel.workload);
    challenger = client(duel.challengerCode, duel.challenger, duel.workload);
  }

  private static Client client(Class<? extends Client> code, DataSource source, Workload workload)
      throws SQLException, ReflectiveOperationException {
    Connection held = source.getConnection();
    if (workload == Workload.BATCH) {
      held.setAutoCommit(false);
    } else if (workload == Workload.POOLED) {
      held.close();
    }
    return code.getDeclaredConstructor(DataSource.class, Connection.class)
        .newInstance(source, held);
  }

  @Benchmark
  public void prepared(Duel duel, Blackhole sink) throws SQLException {
    inTurn(duel).prepared(sink);
  }

  @Benchmark
  public void pooled(Duel duel, Blackhole sink) throws SQLException {
    inTurn(duel).pooled(sink);
  }

  @Benchmark
  public void literals(Duel duel, Blackhole sink) throws SQLException {
    inTurn(duel).literals(sink);
  }

  @Benchmark
  public void read(Duel duel, Blackhole sink) throws SQLException {
    inTurn(duel).read(sink);
  }

  @Benchmark
  public void batch(Duel duel, Blackhole sink) throws SQLException {
    inTurn(duel).batch(sink);
  }

  @Benchmark
  public void lookups(Duel duel, Blackhole sink) throws SQLException {
    inTurn(duel).lookups(sink);
  }

  @Benchmark
  public void handOffs(Duel duel, Blackhole sink) throws SQLException, InterruptedException {
    if (!duel.baselinesTurn) {
      challenger.yielding(sink);
      return;
    }
    FAIR.acquire();
    try {
      baseline.yielding(sink);
    } finally {
      FAIR.release();
    }
  }

  private Client inTurn(Duel duel) {
    return duel.baselinesTurn ? baseline : challenger;
  }
}
