package dev.jdbcgovernor.queueing;

import static dev.jdbcgovernor.testing.Engine.PGBOUNCER;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jdbcgovernor.internal.util.SqlConsumer;
import dev.jdbcgovernor.support.Actor;
import dev.jdbcgovernor.support.Pending;
import dev.jdbcgovernor.support.Shop;
import dev.jdbcgovernor.support.ShopSql;
import dev.jdbcgovernor.support.Stage;
import dev.jdbcgovernor.support.Staged;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.copy.CopyManager;
import org.postgresql.copy.CopyOut;
import org.postgresql.core.BaseConnection;

/** pgjdbc's COPY API, which goes round {@code Statement}. */
class CopyGatingTest {
  private static final String IN = "COPY items (id, n) FROM STDIN";
  private static final String OUT = "COPY items (id, n) TO STDOUT";
  private static final String ROW = "100\t7\n";

  @Staged(on = {POSTGRESQL, PGBOUNCER})
  void aClosedQueueRefusesEveryCopy(Stage stage) throws SQLException {
    stage.govern(Stage.CLOSED);
    Connection connection = stage.connect();

    for (CopyManager copies :
        List.of(api(connection), new CopyManager(connection.unwrap(BaseConnection.class)))) {
      assertThatThrownBy(() -> copies.copyIn(IN)).hasMessageContaining("is full");
      assertThatThrownBy(() -> copies.copyIn(IN, new StringReader(ROW)))
          .hasMessageContaining("is full");
      assertThatThrownBy(() -> copies.copyOut(OUT)).hasMessageContaining("is full");
      assertThatThrownBy(() -> copies.copyOut(OUT, new StringWriter()))
          .hasMessageContaining("is full");
    }

    assertThat(stage.total("items")).isZero();
    assertThat(ShopSql.run(connection, ShopSql.LOOKUP)).isEqualTo(Shop.ROWS);
  }

  @Staged(on = {POSTGRESQL, PGBOUNCER})
  void aCopyWaitsItsTurnAndCanBeCancelled(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT);
    Pending<Long> holder = stage.occupy();
    Actor loader = stage.actor();
    PGConnection postgres = loader.call(own -> own.unwrap(PGConnection.class));
    Pending<Long> cancelled = loader.start(own -> api(own).copyIn(IN, new StringReader(ROW)));
    stage.awaitWaiting(Stage.WORK, 1);
    postgres.cancelQuery();
    assertThat(cancelled.failure().getSQLState()).isEqualTo("57014");

    Pending<Long> load = loader.start(own -> api(own).copyIn(IN, new StringReader(ROW)));
    stage.awaitWaiting(Stage.WORK, 1);
    stage.vacate(holder);

    assertThat(load.get()).isEqualTo(1);
  }

  @Staged(on = {POSTGRESQL, PGBOUNCER})
  void aCopyInHoldsItsSlotHoweverItEnds(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT);
    Connection connection = stage.connect();
    List<SqlConsumer<CopyIn>> endings =
        List.of(
            CopyIn::endCopy,
            duplicate -> assertThatThrownBy(duplicate::endCopy).hasMessageContaining("duplicate"),
            CopyIn::cancelCopy,
            copy -> connection.abort(Runnable::run));

    for (SqlConsumer<CopyIn> ending : endings) {
      CopyIn copy = api(connection).copyIn(IN);
      copy.writeToCopy(ROW.getBytes(UTF_8), 0, ROW.length());
      assertThat(stage.running()).isEqualTo(1);
      ending.accept(copy);
      stage.assertIdle();
    }
  }

  @Staged(on = {POSTGRESQL, PGBOUNCER})
  void aCopyOutHoldsItsSlotUntilTheLastRow(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT);
    CopyOut copy = api(stage.connect()).copyOut(OUT);

    for (int row = 0; row < Shop.ROWS; row++) {
      assertThat(stage.running()).isEqualTo(1);
      assertThat(copy.readFromCopy()).isNotNull();
    }

    assertThat(copy.readFromCopy()).isNull();
  }

  @Staged(on = {POSTGRESQL, PGBOUNCER})
  void aCopyWhoseSourceFailsFreesItsSlot(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT);
    StringReader closed = new StringReader(ROW);
    closed.close();
    CopyManager copies = api(stage.connect());

    assertThatThrownBy(() -> copies.copyIn(IN, closed)).isInstanceOf(IOException.class);
  }

  private static CopyManager api(Connection connection) throws SQLException {
    return connection.unwrap(PGConnection.class).getCopyAPI();
  }
}
