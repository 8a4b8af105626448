package dev.jdbcgovernor.benchmarks.overhead;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;
import org.openjdk.jmh.infra.Blackhole;

/** The JDBC calls of each workload. Only {@linkplain Client#newCopy copies} of it run. */
final class JdbcClient implements Client {
  private final DataSource source;
  private final Connection connection;
  private int counter;

  JdbcClient(DataSource source, Connection connection) {
    this.source = source;
    this.connection = connection;
  }

  @Override
  public void prepared(Blackhole sink) throws SQLException {
    execute(connection, Shop.LOOKUP, sink);
  }

  @Override
  public void pooled(Blackhole sink) throws SQLException {
    try (Connection borrowed = source.getConnection()) {
      sink.consume(borrowed);
      execute(borrowed, Shop.LOOKUP, sink);
    }
  }

  @Override
  public void literals(Blackhole sink) throws SQLException {
    String sql = Shop.LOOKUP_UP_TO_KEY + (1_000_000_000 + (counter++ & 0x3fff_ffff));
    sink.consume(sql);
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      sink.consume(statement);
      sink.consume(rows);
    }
  }

  @Override
  public void read(Blackhole sink) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(Shop.READ)) {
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

  @Override
  public void batch(Blackhole sink) throws SQLException {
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

  @Override
  public void lookups(Blackhole sink) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(Shop.LOOKUP)) {
      statement.setInt(1, nextKey());
      try (ResultSet rows = statement.executeQuery()) {
        rows.next();
        sink.consume(rows.getString(2));
      }
    }
  }

  @Override
  public void yielding(Blackhole sink) throws SQLException {
    execute(connection, Shop.YIELDING_LOOKUP, sink);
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

  private int nextKey() {
    return counter++ & 511;
  }
}
