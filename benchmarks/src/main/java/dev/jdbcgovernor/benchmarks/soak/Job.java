package dev.jdbcgovernor.benchmarks.soak;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.SplittableRandom;

/** What one thread does over and over. Each time ends as it should, or with an SQLException. */
interface Job {
  void run(Connection connection, SplittableRandom random) throws SQLException, IOException;

  /** For what is asked once all threads have stopped. */
  default void checkAtEnd(Bank bank) throws SQLException {}
}
