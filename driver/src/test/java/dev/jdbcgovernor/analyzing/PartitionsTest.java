package dev.jdbcgovernor.analyzing;

import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Poll;
import dev.jdbcgovernor.testing.ServerVersions;
import dev.jdbcgovernor.testing.TestDatabase;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** A partitioned table on PostgreSQL is analyzed one changed partition at a time. */
@ServerVersions
class PartitionsTest extends AnalyzeFixture {
  private static final String QUERY = join("p") + " WHERE x.c = 1 AND y.c = 1";

  /** The table {@code p}, with the partitions {@code p0}, {@code p1} and so on, by column c. */
  private void createPartitions(int count, int rowsInEach, String... more) throws SQLException {
    create(
        POSTGRESQL,
        "CREATE TABLE p (a int, b int, c int) PARTITION BY LIST (c)",
        """
        DO $$ BEGIN FOR i IN 0..%d LOOP
          EXECUTE format('CREATE TABLE p%%s PARTITION OF p FOR VALUES IN (%%s) WITH (autovacuum_enabled = false)', i, i);
        END LOOP; END $$"""
            .formatted(count - 1));
    db.execute(
        "INSERT INTO p SELECT g, g, g %% %d FROM generate_series(1, %d) g"
            .formatted(count, count * rowsInEach),
        "SELECT pg_stat_force_next_flush()");
    db.execute(more);
  }

  private static String loadInto(int partition) {
    return "INSERT INTO p SELECT g, g, " + partition + " FROM generate_series(1, 6000) g";
  }

  @Test
  void onlyThePartitionsThatALoadHasChangedAreAnalyzed() throws Exception {
    createPartitions(4, 2000, "ANALYZE p");
    open(WayIn.PREFIX, "");

    run(loadInto(1), QUERY, "SELECT pg_stat_force_next_flush()", loadInto(2), QUERY);

    assertThat(log()).containsExactly("p1() bulk_change done", "p2() bulk_change done");
    awaitCounters(
        "SELECT analyze_count FROM pg_stat_user_tables WHERE relname <> 'p' ORDER BY relname",
        "1,2,2,1");
  }

  @Test
  void aChangeThatAddsNoPageIsFoundWhenTheServerReportsIt() throws Exception {
    createPartitions(2, 8000, "ANALYZE p");
    open(WayIn.PREFIX, "");

    run("DELETE FROM p WHERE c = 1 AND a > 2000", QUERY, "SELECT pg_stat_force_next_flush()");

    awaitLog("p1() bulk_change done");
  }

  @Test
  void theParentGetsItsFirstStatisticsAfterItsPartitions() throws Exception {
    createPartitions(2, 2000);
    open(WayIn.PREFIX, "");

    run(QUERY);

    awaitLog("p0() never_analyzed done", "p1() never_analyzed done", "p() never_analyzed done");
    assertThat(ask("SELECT count(*) FROM pg_stats WHERE tablename = 'p'")).isEqualTo("3");
  }

  @Test
  void anEmptyPartitionIsNotAnalyzedWithItsParent() throws SQLException {
    createPartitions(2, 0, "CREATE INDEX ON p (a)");
    open(WayIn.PREFIX, "");

    run(QUERY, loadInto(1), QUERY);

    assertThat(log()).startsWith("p1() never_analyzed done");
    // Before PostgreSQL 14, a table that was never analyzed looks like an empty one.
    assumePostgres(14);
    assertThat(ask("SELECT reltuples FROM pg_class WHERE relname = 'p0'")).isEqualTo("-1");
  }

  /** With their indexes they need more than a twentieth of the test server's lock table. */
  @Test
  void noTransactionLocksMorePartitionsThanTheServerCanSpare() throws SQLException {
    String index = "CREATE INDEX ON p (a)";
    createPartitions(130, 60, index, index, index, index);
    db.execute(
        ask(
            "SELECT 'ANALYZE ' || string_agg(relname, ', ') FROM pg_class WHERE relname ~ '^p\\d+$'"));
    open(WayIn.PREFIX, "");

    run(loadInto(1), QUERY);
    assertThat(log()).containsExactly("p1() never_analyzed done");

    run("ANALYZE (PREDICATE) p");
    assertThat(log()).hasSize(131).noneMatch(entry -> entry.startsWith("p("));
  }

  @Test
  void aPartitionCanBeTurnedOff() throws Exception {
    createPartitions(2, 2000);
    open(WayIn.PREFIX, db, "{statistics: {" + PATIENT + "}, tables: {p0: {analyze: false}}}");

    run(QUERY);

    awaitCounters(
        "SELECT analyze_count FROM pg_stat_user_tables WHERE relname <> 'p' ORDER BY relname",
        "0,1");
  }

  @Test
  void aNewExpressionIndexReachesEveryPartition() throws Exception {
    createPartitions(2, 2000, "ANALYZE p");
    open(WayIn.PREFIX, "");
    run(QUERY);

    db.execute("CREATE INDEX ON p ((a % 2))");

    Poll.holds(() -> assertThat(estimate("SELECT * FROM p WHERE a % 2 = 0")).isGreaterThan(1000));
  }

  @Test
  void theRightToMaintainTheParentAloneIsNotEnough() throws SQLException {
    createPartitions(1, 2000);
    assumePostgres(17);
    TestDatabase app = db.asNewUser();
    db.execute("GRANT MAINTAIN ON p TO " + app.user());
    open(WayIn.PREFIX, app, "statistics: {" + PATIENT + "}");

    run(QUERY, "ANALYZE (PREDICATE) p");

    assertThat(log())
        .containsExactly("p0() never_analyzed not_permitted", "p(a,c) manual not_permitted");
  }
}
