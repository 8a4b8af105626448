package dev.jdbcgovernor.internal.analyze;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.internal.database.Catalog;
import dev.jdbcgovernor.internal.database.OwnConnections;
import dev.jdbcgovernor.internal.rules.AnalyzeRules;
import dev.jdbcgovernor.internal.sql.FactsCache;
import dev.jdbcgovernor.internal.sql.SqlFacts;
import dev.jdbcgovernor.internal.statistics.AnalyzeRun;
import dev.jdbcgovernor.internal.statistics.Outcome;
import dev.jdbcgovernor.internal.vendor.SessionContext;
import dev.jdbcgovernor.internal.vendor.Vendor;
import dev.jdbcgovernor.internal.vendor.Vendors;
import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.Poll;
import dev.jdbcgovernor.testing.TestDatabase;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

/** Here the background work stops after a second without a statement, and not after thirty. */
class LongLoadTest {
  private static final String LOAD = "INSERT INTO t SELECT generate_series(1, 6000)";

  @Test
  void aLoadThatOutlastsTheBackgroundWorkGetsItsRunThoughNoStatementFollows() throws Exception {
    try (TestDatabase db = Engine.POSTGRESQL.create();
        Connection connection = db.connect()) {
      db.execute("CREATE TABLE t (a int) WITH (autovacuum_enabled = false)");
      Vendors.Description server = Vendors.describe(Vendors.of(connection), connection);
      Vendor vendor = server.vendor();
      OwnConnections own = new OwnConnections(() -> db::connect, ours -> false);
      TableStatsRegistry tables = new TableStatsRegistry(null);
      StatisticsService statistics =
          new StatisticsService(
              vendor,
              vendor.analyzer(server.report()),
              new Catalog(vendor, () -> own, new AtomicLong()),
              () -> own,
              tables,
              Duration.ofSeconds(1));
      SessionContext context = server.report().context();
      SqlFacts facts = FactsCache.shared(context.dialect()).of(LOAD);
      TableUsage load = statistics.usageOf(facts, context, new AnalyzeRules(Rules.empty()));
      SessionWrites writes = new SessionWrites();
      try {
        load.executing();
        statistics.catchUp(List.of(), Duration.ofMinutes(1));
        Poll.until("rest", statistics::isAtWork, atWork -> !atWork);

        db.execute(LOAD);
        writes.wrote(load.writerOf(facts.statements().get(0)), 6000);
        writes.end(true);

        Poll.holds(
            () -> assertThat(tables.log()).extracting(AnalyzeRun::outcome).contains(Outcome.DONE));
      } finally {
        statistics.close(own);
      }
    }
  }
}
