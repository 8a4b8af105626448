package dev.jdbcgovernor.benchmarks.soak;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.SplittableRandom;

/** Adds up the money through a cursor, which holds its slot from the first row to the last. */
record Audits(Journal journal) implements Job {
  @Override
  public void run(Connection connection, SplittableRandom random) throws SQLException {
    connection.setAutoCommit(false);
    connection.setReadOnly(true);
    // Never closed here: that is left to the connection, as careless code leaves it.
    PreparedStatement all =
        connection.prepareStatement("SELECT balance FROM accounts WHERE id >= 0");
    all.setFetchSize(50);
    ResultSet rows = all.executeQuery();
    int abandonAt = random.nextInt(4 * Bank.ACCOUNTS);
    int lookUpAt = random.nextInt(2 * Bank.ACCOUNTS);
    long money = 0;
    for (int row = 0; rows.next(); row++) {
      money += rows.getLong(1);
      if (row == abandonAt) {
        return;
      }
      if (row == lookUpAt) {
        // The same queue, whose only slot this cursor may have.
        try (Statement one = connection.createStatement()) {
          one.execute("SELECT balance FROM accounts WHERE id = " + row);
        }
      }
    }
    journal.check(money == Bank.MONEY, "An audit found " + money + ", not " + Bank.MONEY);
    connection.commit();
  }
}
