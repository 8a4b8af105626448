package dev.jdbcgovernor.benchmarks.incidents;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicLong;

/** One way in which work can keep a connection for long. */
enum Incident {
  SLOW_QUERY("A new query of 200 ms") {
    @Override
    void run(Connection connection) throws SQLException {
      sleep(connection, 0.2);
    }
  },
  VERY_SLOW_QUERY("A new query of 3 s") {
    @Override
    void run(Connection connection) throws SQLException {
      sleep(connection, 3);
    }
  },
  NEW_SHAPES("A new shape each time") {
    @Override
    void run(Connection connection) throws SQLException {
      execute(connection, "SELECT pg_sleep(0.2) AS column_" + SHAPES.incrementAndGet());
    }
  },
  AFTER_LOOKUP("A slow query after the same lookup") {
    @Override
    void run(Connection connection) throws SQLException {
      execute(connection, LOOKUP);
      sleep(connection, 0.2);
    }
  },
  MANY_QUERIES("100 quick queries in one borrow") {
    @Override
    void run(Connection connection) throws SQLException {
      for (int i = 0; i < 100; i++) {
        sleep(connection, 0.001);
      }
    }
  },
  IDLE_IN_TRANSACTION("Idle in a transaction for 400 ms") {
    @Override
    void run(Connection connection) throws SQLException, InterruptedException {
      connection.setAutoCommit(false);
      execute(connection, LOOKUP);
      Thread.sleep(400);
      connection.commit();
    }
  },
  SLOW_CURSOR("A cursor that is read slowly") {
    @Override
    void run(Connection connection) throws SQLException, InterruptedException {
      connection.setAutoCommit(false);
      try (PreparedStatement query =
          connection.prepareStatement("SELECT * FROM customers LIMIT 100")) {
        query.setFetchSize(10);
        try (ResultSet rows = query.executeQuery()) {
          while (rows.next()) {
            Thread.sleep(4);
          }
        }
      }
      connection.commit();
    }
  },
  TURNS_SLOW("A quick query turns slow") {
    @Override
    void runBefore(Connection connection) throws SQLException {
      sleep(connection, 0);
    }

    @Override
    void run(Connection connection) throws SQLException {
      sleep(connection, 0.4);
    }
  },
  LOCKED_ROW("A pile-up on a locked row") {
    @Override
    void runBefore(Connection connection) throws SQLException {
      run(connection);
    }

    @Override
    void run(Connection connection) throws SQLException {
      execute(connection, UPDATE);
    }
  },
  BUSY_CPU("Queries that burn the server's CPU") {
    @Override
    void run(Connection connection) throws SQLException {
      execute(
          connection,
          "SELECT max(md5(a.name || b.name)) FROM customers a, customers b WHERE b.id <= 200");
    }
  };

  static final String LOOKUP = "SELECT name FROM customers WHERE id = 42";
  static final String UPDATE = "UPDATE counters SET n = n + 1 WHERE id = 1";

  private static final AtomicLong SHAPES = new AtomicLong();

  final String label;

  Incident(String label) {
    this.label = label;
  }

  abstract void run(Connection connection) throws SQLException, InterruptedException;

  /** Whether the same code runs quickly before the incident. */
  boolean startsQuick() {
    return this == TURNS_SLOW || this == LOCKED_ROW;
  }

  void runBefore(Connection connection) throws SQLException {}

  static void execute(Connection connection, String sql) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.execute();
    }
  }

  static void sleep(Connection connection, double seconds) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement("SELECT pg_sleep(?)")) {
      statement.setDouble(1, seconds);
      statement.execute();
    }
  }
}
