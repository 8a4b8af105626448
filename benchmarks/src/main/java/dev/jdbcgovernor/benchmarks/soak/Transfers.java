package dev.jdbcgovernor.benchmarks.soak;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.Set;
import java.util.SplittableRandom;

/**
 * Moves money, and counts each transfer in the same transaction. The count shows a commit that was
 * lost, and work that was refused or rolled back and yet took effect.
 */
final class Transfers implements Job {
  private static final String MOVE = "UPDATE accounts SET balance = balance + ? WHERE id = ?";
  private static final String COUNT =
      "UPDATE tellers SET transfers = transfers + 1 WHERE id = ? RETURNING transfers";
  private static final String ALL_IN_ONE =
      """
      WITH moved AS (UPDATE accounts SET balance = balance + CASE id WHEN %d THEN 7 ELSE -7 END WHERE id IN (%1$d, %d))
      UPDATE tellers SET transfers = transfers + 1 WHERE id = %d RETURNING transfers""";

  /** So few that transactions wait for each other's rows while they hold slots. */
  private static final int BUSY_ACCOUNTS = 4;

  private final int teller;
  private final Journal journal;
  private long committed;

  /** Commits that failed in a way that does not tell whether they took effect. */
  private long inDoubt;

  Transfers(int teller, Journal journal) {
    this.teller = teller;
    this.journal = journal;
  }

  @Override
  public void run(Connection connection, SplittableRandom random) throws SQLException {
    int from = random.nextInt(BUSY_ACCOUNTS);
    int to = random.nextInt(BUSY_ACCOUNTS, Bank.ACCOUNTS);
    if (random.nextInt(5) == 0) {
      inOneStatement(connection, from, to);
      return;
    }
    connection.setAutoCommit(false);
    try (PreparedStatement count = connection.prepareStatement(COUNT)) {
      count.setInt(1, teller);
      try (ResultSet row = count.executeQuery()) {
        row.next();
        seen(row.getLong(1) - 1);
      }
    }
    move(connection, from, to, random);
    switch (random.nextInt(10)) {
      case 0 -> connection.rollback();
      case 1 -> {} // Left open, for the pool to roll back.
      default -> {
        inDoubt++;
        connection.commit();
        inDoubt--;
        committed++;
      }
    }
  }

  private static void move(Connection connection, int from, int to, SplittableRandom random)
      throws SQLException {
    int amount = random.nextInt(-100, 100);
    try (PreparedStatement move = connection.prepareStatement(MOVE)) {
      if (random.nextInt(4) == 0) {
        Savepoint beforeMistake = connection.setSavepoint();
        bind(move, from, 1_000_000).executeUpdate();
        connection.rollback(beforeMistake);
      }
      if (random.nextBoolean()) {
        bind(move, from, -amount).addBatch();
        bind(move, to, amount).addBatch();
        move.executeBatch();
      } else {
        bind(move, from, -amount).executeUpdate();
        bind(move, to, amount).executeUpdate();
      }
    }
  }

  private void inOneStatement(Connection connection, int from, int to) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(ALL_IN_ONE.formatted(from, to, teller))) {
      row.next();
      seen(row.getLong(1) - 1);
      committed++;
    } catch (SQLException e) {
      boolean refused = Set.of("53400", "HYT00", "42501").contains(String.valueOf(e.getSQLState()));
      inDoubt += refused ? 0 : 1;
      throw e;
    }
  }

  private static PreparedStatement bind(PreparedStatement move, int account, int amount)
      throws SQLException {
    move.setInt(1, amount);
    move.setInt(2, account);
    return move;
  }

  private void seen(long stored) {
    journal.check(
        stored >= committed && stored <= committed + inDoubt,
        "Teller %d committed %d transfers and is unsure of %d, but the database has %d"
            .formatted(teller, committed, inDoubt, stored));
    committed = stored;
    inDoubt = 0;
  }

  @Override
  public void checkAtEnd(Bank bank) throws SQLException {
    seen(bank.ask("SELECT transfers FROM tellers WHERE id = " + teller));
  }
}
