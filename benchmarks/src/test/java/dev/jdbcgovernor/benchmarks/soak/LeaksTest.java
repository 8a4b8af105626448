package dev.jdbcgovernor.benchmarks.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.TestDatabase;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** The soak's checks must be able to fail. */
class LeaksTest {
  @Test
  void aCursorThatIsLeftOpenShowsInEveryCheck() throws Exception {
    Journal journal = new Journal();
    Leaks leaks = new Leaks(journal, Duration.ZERO);
    try (TestDatabase db = Engine.POSTGRESQL.create();
        Bank bank = new Bank(db, db.url());
        Connection connection = bank.doors.get(0).dataSource().getConnection()) {
      connection.setAutoCommit(false);
      Statement statement = connection.createStatement();
      statement.setFetchSize(1);
      statement.executeQuery("SELECT balance FROM accounts");

      leaks.checkIdle(bank);
      leaks.checkClosed(bank);
    }

    assertThat(String.join("\n", journal.faults()))
        .contains(
            "Queue audits is left with 1 running and 0 waiting",
            "Still shown as active",
            "1 connections were not returned",
            "A transaction was left open",
            "A session outlived the pools",
            "Threads outlived the pools",
            "jdbc-governor-rules");
  }
}
