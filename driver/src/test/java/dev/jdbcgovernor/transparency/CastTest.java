package dev.jdbcgovernor.transparency;

import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static dev.jdbcgovernor.transparency.Schema.ALL_ITEMS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jdbcgovernor.GovernedDataSource;
import dev.jdbcgovernor.support.Governed;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.TestDatabase;
import java.io.StringReader;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.postgresql.PGConnection;
import org.postgresql.PGStatement;
import org.postgresql.copy.CopyManager;
import org.postgresql.core.BaseConnection;
import org.postgresql.ds.PGPoolingDataSource;
import org.postgresql.ds.PGSimpleDataSource;

/** Code that casts to pgjdbc's interfaces works as it did without the governor. */
class CastTest {
  private static final String COPY_IN = "COPY items FROM STDIN (FORMAT csv)";
  private static final String NO_COPY =
      "queues: {closed: {max_concurrency: 0, max_queue_size: 0, classifiers: {c: {command_tag: COPY}}}}";

  @Scenario
  void theSameCastsSucceed(Run run) throws Exception {
    Connection connection = run.connect();
    run.note("connection", connection instanceof PGConnection);
    run.note("base connection", connection instanceof BaseConnection);
    try (Statement plain = connection.createStatement();
        Statement prepared = connection.prepareStatement(ALL_ITEMS)) {
      run.note("plain", plain instanceof PGStatement);
      run.note("prepared", prepared instanceof PGStatement);
    }
  }

  @Scenario(on = POSTGRESQL)
  void theDriversMethodsReachTheDriver(Run run) throws Exception {
    Connection connection = run.connect();
    run.noteOutcome("quoted", () -> ((PGConnection) connection).escapeIdentifier("a b"));
    run.noteOutcome(
        "copied",
        () ->
            new CopyManager((BaseConnection) connection)
                .copyIn(COPY_IN, new StringReader("6,a,1")));
    try (PreparedStatement prepared = connection.prepareStatement(ALL_ITEMS);
        Statement call = connection.prepareCall("{call twice(?, ?)}")) {
      run.noteAttempt("threshold", () -> ((PGStatement) prepared).setPrepareThreshold(1));
      run.note("rows", prepared.executeQuery());
      run.noteOutcome("on the server", () -> ((PGStatement) prepared).isUseServerPrepare());
      run.noteOutcome("of the call", () -> ((PGStatement) call).getPrepareThreshold());
    }
  }

  @Test
  void copyThroughACastIsGoverned() throws Exception {
    try (TestDatabase db = POSTGRESQL.create();
        Governed governed = WayIn.PREFIX.open(db, NO_COPY);
        Connection connection = governed.connect()) {
      assertRefused(new CopyManager((BaseConnection) connection));
      assertRefused(((PGConnection) connection).getCopyAPI());
    }
  }

  @Test
  @SuppressWarnings("deprecation") // pgjdbc's own pool hands out what its XA DataSource does.
  void aWrappedDataSourceKeepsItsInterfacesAndNoMore() throws Exception {
    Properties settings =
        Samples.properties("governor.rules", WayIn.writeRules(NO_COPY).toString());
    PGSimpleDataSource simple = new PGSimpleDataSource();
    PGPoolingDataSource pool = new PGPoolingDataSource();
    pool.setDataSourceName("casts");
    try (TestDatabase db = POSTGRESQL.create()) {
      for (var source : List.of(simple, pool)) {
        source.setUrl(db.url());
        source.setUser(db.user());
        source.setPassword(db.password());
        try (GovernedDataSource governed = GovernedDataSource.wrap(source, settings);
            Connection connection = governed.getConnection()) {
          assertThat(connection instanceof BaseConnection).isEqualTo(source == simple);
          assertRefused(((PGConnection) connection).getCopyAPI());
        }
      }
    }
  }

  @Test
  void aStatementThatHashesItsParametersCanBeCastToo() throws Exception {
    String rules = "queues: {default_queue: {big_query_threshold_ms: 10000}}";
    try (TestDatabase db = POSTGRESQL.create();
        Governed governed = WayIn.PREFIX.open(db, rules);
        Connection connection = governed.connect();
        Statement prepared = connection.prepareStatement("SELECT ?")) {
      assertThat(prepared).isInstanceOf(PGStatement.class);
    }
  }

  private static void assertRefused(CopyManager copy) {
    assertThatThrownBy(() -> copy.copyIn(COPY_IN))
        .isInstanceOfSatisfying(
            SQLException.class, refusal -> assertThat(refusal.getSQLState()).isEqualTo("53400"));
  }
}
