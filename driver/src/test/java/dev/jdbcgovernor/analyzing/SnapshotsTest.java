package dev.jdbcgovernor.analyzing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;

import dev.jdbcgovernor.AnalyzeRunSnapshot;
import dev.jdbcgovernor.CountersSnapshot;
import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.GovernorMXBean;
import dev.jdbcgovernor.PredicateColumnSnapshot;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.Poll;
import java.sql.SQLException;
import java.util.List;
import javax.management.StandardMBean;
import javax.management.openmbean.CompositeData;
import org.junit.jupiter.api.Test;

/** Statistics and counters, as the Java API and JMX show them. */
class SnapshotsTest extends AnalyzeFixture {
  @Test
  void predicateColumnsAndRunsShowWithoutAnyoneAskingTheDatabase() throws Exception {
    create(Engine.POSTGRESQL, table("t"));
    open(WayIn.WRAPPED_POOL, "analyze_predicate_column_threshold: 2");
    Governor governor = Governor.of(connection);
    String table = db.name() + ".public.t";
    long began = System.currentTimeMillis();

    run("SELECT count(*) FROM t WHERE a = 1 GROUP BY c, a");
    Poll.holds(
        () ->
            assertThat(governor.getPredicateColumns())
                .extracting(
                    PredicateColumnSnapshot::table,
                    PredicateColumnSnapshot::column,
                    PredicateColumnSnapshot::uses)
                .containsExactly(
                    tuple(table, "a", List.of("filter", "group")),
                    tuple(table, "c", List.of("group"))));
    run("ANALYZE (PREDICATE) t");

    assertThat(governor.getPredicateColumns().get(0).lastUseEpochMs())
        .isBetween(began - 1, System.currentTimeMillis() + 1);
    assertThat(governor.getAnalyzeRuns())
        .extracting(
            AnalyzeRunSnapshot::table,
            AnalyzeRunSnapshot::columns,
            AnalyzeRunSnapshot::reason,
            AnalyzeRunSnapshot::outcome)
        .contains(tuple(table, List.of("a", "c"), "manual", "done"));
    StandardMBean jmx = new StandardMBean(governor, GovernorMXBean.class, true);
    assertThat((CompositeData[]) jmx.getAttribute("PredicateColumns")).hasSize(2);
    assertThat((CompositeData[]) jmx.getAttribute("AnalyzeRuns")).isNotEmpty();
    assertThat(((CompositeData) jmx.getAttribute("Counters")).get("unparsedStatements"))
        .isEqualTo(0L);
    // An exporter reads every attribute at each scrape, and advice asks the database.
    assertThat(jmx.getMBeanInfo().getAttributes())
        .noneMatch(attribute -> attribute.getName().contains("Advice"));
    assertThat(jmx.invoke("advise", null, null)).isInstanceOf(CompositeData[].class);
  }

  @Test
  void runsAreCountedByOutcome() throws SQLException {
    create(Engine.POSTGRESQL, table("theirs"));
    open(WayIn.PREFIX, db.asNewUser(), "queues: {}");
    run("ANALYZE (PREDICATE) theirs", "ANALYZE (PREDICATE) theirs");

    assertThat(Governor.of(connection).getCounters().analyzeRuns())
        .containsExactly(
            entry("done", 0L),
            entry("skipped", 0L),
            entry("not_permitted", 2L),
            entry("failed", 0L));
  }

  @Test
  void aShapeMissesOnceWhateverItsLiteralsAndAcrossAChangeOfTheRules() throws SQLException {
    create(Engine.H2, "CREATE TABLE t (a int)");
    open(WayIn.WRAPPED_POOL, "");
    Governor governor = Governor.of(connection);

    for (int i = 0; i < 200; i++) {
      run("SELECT a FROM t WHERE a = " + i);
    }
    governor.execute("CALL hg_create_query_queue('other')");
    run("SELECT a FROM t WHERE a = 0");

    CountersSnapshot counters = governor.getCounters();
    assertThat(counters.cacheMisses()).isEqualTo(1);
    assertThat(counters.cacheHits()).isEqualTo(200);
    assertThat(governor.getCounters().cacheHits()).isEqualTo(200);
  }

  @Test
  void hitsOutliveTheirDigests() throws SQLException {
    create(Engine.H2);
    open(WayIn.PREFIX, "");
    Governor governor = Governor.of(connection);

    for (int i = 0; i < 5200; i++) {
      run("SET @v" + i + " = 1", "SET @v" + i + " = 1");
    }

    CountersSnapshot counters = governor.getCounters();
    assertThat(governor.getDigests().size()).isLessThan(5200);
    assertThat(counters.cacheHits() + counters.cacheMisses()).isEqualTo(10_400);
  }

  @Test
  void everyExecutionOfUnparsedSqlIsCounted() throws SQLException {
    create(Engine.H2, "CREATE TABLE t (a int)");
    open(WayIn.PREFIX, "");
    String tooDeep = "SELECT a FROM " + "(".repeat(70) + "t" + ")".repeat(70);

    run(tooDeep, "SELECT a FROM t", "SET @a = 1", "COMMIT", tooDeep);

    assertThat(Governor.of(connection).getCounters().unparsedStatements()).isEqualTo(2);
  }
}
