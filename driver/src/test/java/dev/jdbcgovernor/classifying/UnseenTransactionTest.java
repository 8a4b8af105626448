package dev.jdbcgovernor.classifying;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.support.Governed;
import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.jdbc.PgConnection;

/** SQL of ours on an application's connection commits nothing, even what we did not see begin. */
class UnseenTransactionTest {
  private static final String JOIN = "SELECT count(*) FROM scratch x JOIN scratch y ON x.a = y.a";

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anAnalyzeLeavesItOpen(boolean byEarlierBorrower) throws SQLException {
    try (TestDatabase db = Engine.POSTGRESQL.create();
        Governed governed =
            WayIn.WRAPPED_POOL.open(
                db,
                "statistics: {analyze_wait_ms: 20000}",
                new Properties(),
                pool -> pool.setMaximumPoolSize(1))) {
      db.execute("CREATE TABLE notes (a int)");
      try (Connection first = governed.connect()) {
        Sql.run(first, "CREATE TEMP TABLE scratch AS SELECT generate_series(1, 100) AS a");
        Sql.run(
            byEarlierBorrower ? first : first.unwrap(PgConnection.class),
            "BEGIN",
            "INSERT INTO notes VALUES (1)");
      }
      try (Connection second = governed.connect()) {
        Sql.run(second, JOIN, "ROLLBACK");

        assertThat(Sql.column(second, "SELECT table_name FROM governor.analyze_log"))
            .contains(db.name() + ".pg_temp.scratch");
        assertThat(Sql.column(second, "TABLE notes")).isEmpty();
      }
    }
  }
}
