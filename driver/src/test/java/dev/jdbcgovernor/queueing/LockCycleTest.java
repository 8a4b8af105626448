package dev.jdbcgovernor.queueing;

import static dev.jdbcgovernor.support.WayIn.PREFIX;
import static dev.jdbcgovernor.testing.Engine.H2;
import static dev.jdbcgovernor.testing.Engine.HSQLDB;
import static dev.jdbcgovernor.testing.Engine.MARIADB;
import static dev.jdbcgovernor.testing.Engine.MYSQL_CONNECTOR;
import static dev.jdbcgovernor.testing.Engine.PGBOUNCER;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.internal.admission.LoanReason;
import dev.jdbcgovernor.support.Actor;
import dev.jdbcgovernor.support.Pending;
import dev.jdbcgovernor.support.Shop;
import dev.jdbcgovernor.support.ShopSql;
import dev.jdbcgovernor.support.Stage;
import dev.jdbcgovernor.support.Staged;
import dev.jdbcgovernor.testing.Poll;
import dev.jdbcgovernor.testing.ServerVersions;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;

/** Cycles through a lock and a slot, which the database cannot see, end at once with a loan. */
@ServerVersions
class LockCycleTest {
  private static final String ROW_1 = ShopSql.bump("items", 1);
  private static final String ROW_2 = ShopSql.bump("items", 2);
  private static final String ROW_3 = ShopSql.bump("items", 3);

  @Staged
  void rowLockAgainstSlot(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT);

    assertResolves(stage, stage.actor().begin(ROW_1), ROW_1);
  }

  @Staged(except = HSQLDB)
  void rowLockAgainstSlotForAUserWhoCannotAsk(Stage stage) throws SQLException {
    stage.governAsGuest(Stage.ONE_SLOT);

    assertResolves(stage, stage.actor().begin(ROW_1), ROW_1);
  }

  /** HSQLDB's FOR UPDATE locks nothing. */
  @Staged(except = HSQLDB)
  void selectForUpdateAgainstSlot(Stage stage) throws SQLException {
    stage.governAsGuest(Stage.ONE_SLOT);

    assertResolves(
        stage, stage.actor().begin("SELECT n FROM items WHERE id = 1 FOR UPDATE"), ROW_1);
  }

  @Staged
  void aLockTakenByABatch(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT);
    Actor owner = stage.actor().begin();
    owner.call(
        own -> {
          try (PreparedStatement batch = own.prepareStatement(ROW_1)) {
            batch.addBatch();
            return batch.executeBatch();
          }
        });

    assertResolves(stage, owner, ROW_1);
  }

  /** The batch is queued as its first entry, and blocked in its second. */
  @Staged(by = PREFIX)
  void aHolderBlockedInALaterEntryOfItsBatch(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT);
    Actor owner = stage.actor().begin(ShopSql.bump("notes", 1));
    Pending<int[]> holder =
        stage
            .connectedActor()
            .start(
                own -> {
                  try (Statement batch = own.createStatement()) {
                    batch.addBatch(ROW_1);
                    batch.addBatch(ShopSql.bump("notes", 1));
                    return batch.executeBatch();
                  }
                });
    stage.awaitRunning(Stage.WORK, 1);

    assertThat(owner.finishWith(ShopSql.REPORT).get()).isEqualTo(Shop.ROWS);
    assertThat(holder.get()).containsExactly(1, 1);
  }

  /** Where the first loan takes a second, the owner's further statements must not each take one. */
  @Staged(
      on = {POSTGRESQL, PGBOUNCER, MARIADB},
      by = PREFIX)
  void aLockTakenInsideAProcedure(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT);
    Actor owner = stage.actor().begin("CALL bump()");
    Pending<Long> holder = stage.startBlocked(Stage.WORK, ROW_1);
    Pending<Long> bystander = stage.actor().start(ShopSql.REPORT);

    for (int i = 0; i < 10; i++) {
      assertThat(owner.run(ShopSql.REPORT)).isEqualTo(Shop.ROWS);
    }
    owner.commit();

    assertThat(holder.get()).isEqualTo(1);
    assertThat(bystander.get()).isEqualTo(Shop.ROWS);
    assertThat(stage.loans()).containsExactly(LoanReason.LOCK);
  }

  @Staged
  void downAChainThroughAnUngovernedSession(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT);
    Actor owner = stage.actor().begin(ROW_1);
    Pending<Long> link = stage.outsider().begin(ROW_2).finishWith(ROW_1);

    assertResolves(stage, owner, ROW_2);

    assertThat(link.get()).isEqualTo(1);
  }

  @Staged
  void aBorrowerThatIsBlockedLendsInTurn(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT);
    Actor first = stage.actor().begin(ROW_1);
    Actor second = stage.actor().begin(ROW_2);
    Pending<Long> holder = stage.startBlocked(Stage.WORK, ROW_1);
    Pending<Long> borrower = first.finishWith(ROW_2);
    Poll.until("a loan", stage::loans, loans -> !loans.isEmpty());

    assertThat(second.finishWith(ROW_3).get()).isEqualTo(1);

    assertThat(borrower.get() + holder.get()).isEqualTo(2);
    assertThat(stage.status(Stage.WORK).loans()).isEqualTo(Map.of(LoanReason.LOCK, 2L));
  }

  @Staged(on = {POSTGRESQL, PGBOUNCER})
  void aCursorBlockedInALaterFetch(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT);
    Actor owner = stage.actor().begin(ShopSql.bump("items", 10));
    Actor reader = stage.actor();
    ResultSet rows =
        reader.call(own -> ShopSql.cursor(own, stage.engine, "items ORDER BY id FOR UPDATE"));
    Pending<Integer> rest = reader.start(own -> ShopSql.drain(rows));

    assertThat(owner.finishWith(ShopSql.REPORT).get()).isEqualTo(Shop.ROWS);

    assertThat(rest.get()).isEqualTo(Shop.ROWS - 1);
    assertThat(stage.loans()).containsExactly(LoanReason.LOCK);
  }

  /** HSQLDB commits after each statement in auto-commit, whatever was sent. */
  @Staged(except = HSQLDB)
  void aTransactionBegunInSql(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT);
    Actor owner = stage.actor();
    owner.run("BEGIN");
    owner.run(ROW_1);

    assertResolvesUntil(stage, owner, ROW_1, "COMMIT");
  }

  @Staged(on = {POSTGRESQL, PGBOUNCER})
  void anAdvisoryLockOfTheTransaction(Stage stage) throws SQLException {
    stage.governBy(stage.catchAllRules(Stage.ONE_SLOT), pool -> {});
    String lock = "SELECT pg_advisory_xact_lock(42)";

    assertResolves(stage, stage.actor().begin(lock), lock + " FROM items WHERE id = 1");
  }

  @Staged(on = {POSTGRESQL, MARIADB, MYSQL_CONNECTOR})
  void aNamedLockOfTheSessionInAutoCommit(Stage stage) throws SQLException {
    stage.governBy(stage.catchAllRules(Stage.ONE_SLOT), pool -> {});
    boolean postgres = stage.engine.isPostgres();
    String lock = postgres ? "SELECT pg_advisory_lock(42)" : "SELECT GET_LOCK('queueing', 20)";
    String unlock = postgres ? "SELECT pg_advisory_unlock(42)" : "SELECT RELEASE_LOCK('queueing')";
    Actor owner = stage.actor();
    owner.run(lock);

    assertResolvesUntil(stage, owner, lock + " FROM items WHERE id = 1", unlock);
  }

  /** On the embedded databases only a writer blocks DDL. */
  @Staged(except = MYSQL_CONNECTOR)
  void ddlBlockedByAnOpenTransaction(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT);
    boolean embedded = stage.engine == H2 || stage.engine == HSQLDB;
    Actor owner = stage.actor().begin(embedded ? ROW_1 : ShopSql.REPORT);

    assertResolves(
        stage,
        owner,
        "ALTER TABLE items ADD COLUMN added_by_" + stage.way + " INT",
        ShopSql.REPORT);
  }

  @Staged(on = {POSTGRESQL, PGBOUNCER})
  void aTableLockBlockedByAReader(Stage stage) throws SQLException {
    stage.governBy(stage.catchAllRules(Stage.ONE_SLOT), pool -> {});

    assertResolves(
        stage,
        stage.actor().begin(ShopSql.REPORT),
        "BEGIN; LOCK TABLE items; " + ShopSql.REPORT + "; COMMIT");
  }

  @Staged(on = MARIADB)
  void tablesLockedInAutoCommit(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT);
    Actor owner = stage.actor();
    owner.run("LOCK TABLES items WRITE");

    assertResolvesUntil(stage, owner, ShopSql.REPORT, "UNLOCK TABLES");
  }

  @Staged
  void aLockHeldByTheSameThreadsOtherConnection(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT);
    Actor owner = stage.actor().begin(ROW_1);
    Pending<Long> holder = stage.startBlocked(Stage.WORK, ROW_1);

    assertThat(owner.<Long>call(own -> ShopSql.run(stage.connect(), ROW_3))).isEqualTo(1);

    owner.commit();
    assertThat(holder.get()).isEqualTo(1);
    assertThat(stage.loans()).containsExactly(LoanReason.LOCK);
  }

  /** The queue's timeout is shorter than the ten seconds after which any deadlock is assumed. */
  @Staged(on = {POSTGRESQL, PGBOUNCER, MARIADB, H2})
  void aLocksOwnerThatHandsItsWorkToAnotherThread(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT);
    Actor owner = stage.actor().begin(ROW_1);
    Pending<Long> holder = stage.startBlocked(Stage.WORK, ROW_1);
    Actor worker = stage.actor();

    for (int step = 0; step < 5; step++) {
      assertThat(worker.run(ShopSql.REPORT)).isEqualTo(Shop.ROWS);
    }
    assertThat(worker.run(ROW_2)).as("the same digest as the holder's").isEqualTo(1);

    owner.commit();
    assertThat(holder.get()).isEqualTo(1);
    assertThat(stage.status(Stage.WORK).peak()).isEqualTo(2);
  }

  /** Each waiter blocks the holder of the queue that it does not wait in. */
  @Staged(except = HSQLDB)
  void aCycleAcrossTwoQueues(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT);

    crossTwoQueues(stage);

    assertThat(stage.loans()).containsExactly(LoanReason.LOCK);
  }

  static void crossTwoQueues(Stage stage) throws SQLException {
    Actor ownsItem = stage.actor().begin(ROW_1);
    Actor ownsOrder = stage.actor().begin(ShopSql.bump("orders", 1));
    Pending<Long> wantsItem = stage.startBlocked(Stage.WORK, ROW_1);
    Pending<Long> wantsOrder = stage.startBlocked(Stage.OTHER, ShopSql.bump("orders", 1));

    Pending<Long> one = ownsItem.finishWith(ShopSql.bump("orders", 2));
    Pending<Long> other = ownsOrder.finishWith(ROW_2);

    assertThat(List.of(one.get(), other.get(), wantsItem.get(), wantsOrder.get())).containsOnly(1L);
  }

  private static void assertResolves(Stage stage, Actor owner, String blocked) throws SQLException {
    assertResolves(stage, owner, blocked, ROW_3);
  }

  /** A holder runs into the owner's lock, and the owner needs a slot before it can commit. */
  private static void assertResolves(Stage stage, Actor owner, String blocked, String needsSlot)
      throws SQLException {
    Pending<Long> holder = stage.startBlocked(Stage.WORK, blocked);

    assertThat(owner.finishWith(needsSlot).get()).isPositive();

    holder.get();
    assertThat(stage.loans()).containsExactly(LoanReason.LOCK);
  }

  private static void assertResolvesUntil(Stage stage, Actor owner, String blocked, String unlock)
      throws SQLException {
    Pending<Long> holder = stage.startBlocked(Stage.WORK, blocked);

    assertThat(owner.run(ROW_3)).isEqualTo(1);
    owner.run(unlock);

    holder.get();
    assertThat(stage.loans()).containsExactly(LoanReason.LOCK);
  }
}
