package dev.jdbcgovernor.benchmarks.overhead;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.Semaphore;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/** The timed code. It is the same for both sides of a {@link Duel}. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH calls the set-up.
public class Statements {
  private static final Semaphore FAIR = new Semaphore(Workload.HAND_OFF_SLOTS, true);

  private Connection baseline;
  private Connection challenger;
  private int counter;

  @Setup(Level.Trial)
  public void connect(Duel duel) throws SQLException {
    if (duel.workload != Workload.POOLED) {
      baseline = duel.baseline.getConnection();
      challenger = duel.challenger.getConnection();
    }
    if (duel.workload == Workload.BATCH) {
      baseline.setAutoCommit(false);
      challenger.setAutoCommit(false);
    }
  }

  @Benchmark
  public void prepared(Duel duel, Blackhole sink) throws SQLException {
    execute(connection(duel), Shop.LOOKUP, sink);
  }

  @Benchmark
  public void pooled(Duel duel, Blackhole sink) throws SQLException {
    try (Connection connection =
        (duel.baselinesTurn ? duel.baseline : duel.challenger).getConnection()) {
      sink.consume(connection);
      execute(connection, Shop.LOOKUP, sink);
    }
  }

  @Benchmark
  public void literals(Duel duel, Blackhole sink) throws SQLException {
    String sql = Shop.LOOKUP_UP_TO_KEY + (1_000_000_000 + (counter++ & 0x3fff_ffff));
    sink.consume(sql);
    try (Statement statement = connection(duel).createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      sink.consume(statement);
      sink.consume(rows);
    }
  }

  @Benchmark
  public void read(Duel duel, Blackhole sink) throws SQLException {
    try (PreparedStatement statement = connection(duel).prepareStatement(Shop.READ)) {
      // H2 would hand back its last result if the parameter stayed the same.
      statement.setInt(1, -nextKey());
      try (ResultSet rows = statement.executeQuery()) {
        while (rows.next()) {
          sink.consume(rows.getInt(1));
          sink.consume(rows.getString(2));
          sink.consume(rows.getLong(3));
          sink.consume(rows.getDouble(4));
          sink.consume(rows.getInt(5));
        }
      }
    }
  }

  @Benchmark
  public void batch(Duel duel, Blackhole sink) throws SQLException {
    Connection connection = connection(duel);
    try (PreparedStatement statement = connection.prepareStatement(Shop.INSERT)) {
      for (int row = 0; row < Shop.ROWS; row++) {
        statement.setInt(1, row);
        statement.setString(2, "sold");
        statement.setLong(3, row);
        statement.addBatch();
      }
      sink.consume(statement.executeBatch());
    }
    connection.commit();
  }

  @Benchmark
  public void lookups(Duel duel, Blackhole sink) throws SQLException {
    try (PreparedStatement statement = connection(duel).prepareStatement(Shop.LOOKUP)) {
      statement.setInt(1, nextKey());
      try (ResultSet rows = statement.executeQuery()) {
        rows.next();
        sink.consume(rows.getString(2));
      }
    }
  }

  @Benchmark
  public void handOffs(Duel duel, Blackhole sink) throws SQLException, InterruptedException {
    if (!duel.baselinesTurn) {
      execute(challenger, Shop.YIELDING_LOOKUP, sink);
      return;
    }
    FAIR.acquire();
    try {
      execute(baseline, Shop.YIELDING_LOOKUP, sink);
    } finally {
      FAIR.release();
    }
  }

  private void execute(Connection connection, String sql, Blackhole sink) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.setInt(1, nextKey());
      try (ResultSet rows = statement.executeQuery()) {
        // They escape, as they do into a framework, so that the JIT cannot drop them.
        sink.consume(statement);
        sink.consume(rows);
      }
    }
  }

  private Connection connection(Duel duel) {
    return duel.baselinesTurn ? baseline : challenger;
  }

  private int nextKey() {
    return counter++ & 511;
  }
}
