package dev.jdbcgovernor.internal.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jdbcgovernor.internal.database.OwnConnections.Lane;
import dev.jdbcgovernor.internal.util.Queries;
import dev.jdbcgovernor.support.CapturedLog;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.Poll;
import dev.jdbcgovernor.testing.TcpProxy;
import dev.jdbcgovernor.testing.TestDatabase;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class OwnConnectionsTest {
  private static final Duration TIMEOUT = Duration.ofSeconds(1);
  private static final Duration PATIENCE = Duration.ofSeconds(15);

  private TestDatabase db;
  private TcpProxy network;
  private OwnConnections own;

  @BeforeEach
  void start() throws Exception {
    db = Engine.POSTGRESQL.create();
    network = new TcpProxy(db.url());
    // The first connection of a JVM is slow.
    connect().close();
  }

  @AfterEach
  void stop() throws Exception {
    network.close();
    own.close(() -> {});
    db.close();
  }

  @ParameterizedTest
  @EnumSource(names = {"LOOKUPS", "MAINTENANCE"})
  void aConnectionThatHasGoneSilentIsReplaced(Lane lane) throws SQLException {
    use(this::connect);
    int first = own.await(lane, PATIENCE, OwnConnectionsTest::pid);
    network.links().forEach(TcpProxy.Link::stall);

    try (CapturedLog log = new CapturedLog()) {
      assertThat(own.await(lane, PATIENCE, OwnConnectionsTest::pid)).isNotEqualTo(first);
      assertThat(log.lines()).anyMatch(line -> line.contains("stopped answering"));
    }
  }

  @Test
  void aConnectTimesOutAndItsLateConnectionIsClosed() throws SQLException {
    CompletableFuture<Connection> late = new CompletableFuture<>();
    use(late::join);

    assertThatThrownBy(() -> own.await(Lane.LOOKUPS, PATIENCE, OwnConnectionsTest::pid))
        .isInstanceOf(SQLTransientConnectionException.class);

    Connection connection = connect();
    late.complete(connection);
    Poll.until("a closed connection", connection::isClosed, closed -> closed);
  }

  @Test
  void afterAStallNobodyWaitsUntilAProbeHasBeenAnswered() throws SQLException {
    use(this::connect);
    own.ask(OwnConnectionsTest::pid, PATIENCE);
    network.links().forEach(TcpProxy.Link::stall);

    assertThatThrownBy(() -> own.ask(OwnConnectionsTest::pid, Duration.ofMillis(50)))
        .isInstanceOf(SQLTransientConnectionException.class);
    assertThat(own.isAvailable()).isFalse();

    Poll.within(PATIENCE, "recovery", own::isAvailable, available -> available);
    assertThat(own.ask(OwnConnectionsTest::pid, TIMEOUT)).isPositive();
  }

  /** So it is behind a pooler that is full. */
  @Test
  void aProbeThatIsAnsweredSlowlyDoesNotCount() throws SQLException {
    AtomicBoolean slow = new AtomicBoolean(true);
    AtomicInteger probes = new AtomicInteger();
    use(this::connect);
    Availability availability =
        new Availability(
            () -> {
              probes.incrementAndGet();
              return Duration.ofMillis(slow.get() ? 900 : 1);
            },
            (probe, delay) -> own.schedule(Lane.LOOKUPS, probe, Duration.ofMillis(5)));

    availability.failed();
    Poll.within(PATIENCE, "several probes", probes::get, count -> count > 2);
    assertThat(availability.isAvailable()).isFalse();

    slow.set(false);
    Poll.until("recovery", availability::isAvailable, available -> available);
  }

  @Test
  void aBorrowedConnectionHasOurTimeoutOnlyWhileWeUseIt() throws SQLException {
    Connection pooled = connect();
    use(
        new ConnectionSource() {
          @Override
          public Connection open() {
            return pooled;
          }

          @Override
          public boolean isExclusive() {
            return false;
          }

          @Override
          public void close(Connection connection) {}
        });

    assertThat(own.await(Lane.LOOKUPS, PATIENCE, Connection::getNetworkTimeout))
        .isEqualTo(TIMEOUT.toMillis());
    assertThat(pooled.getNetworkTimeout()).isZero();
  }

  @Test
  void aDriverWithoutNetworkTimeoutsServesToo() throws SQLException {
    try (TestDatabase hsqldb = Engine.HSQLDB.create()) {
      use(hsqldb::connect);

      int answer =
          own.await(
              Lane.LOOKUPS,
              PATIENCE,
              ours -> Queries.first(ours, "VALUES 7", row -> row.getInt(1)));

      assertThat(answer).isEqualTo(7);
      own.close(() -> {});
    }
  }

  private void use(ConnectionSource source) {
    own = new OwnConnections(() -> source, connection -> false, TIMEOUT);
  }

  private Connection connect() throws SQLException {
    return DriverManager.getConnection(network.url(), db.user(), db.password());
  }

  private static int pid(Connection connection) throws SQLException {
    return Queries.first(connection, "SELECT pg_backend_pid()", row -> row.getInt(1));
  }
}
