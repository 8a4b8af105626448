package dev.jdbcgovernor.gate;

import static dev.jdbcgovernor.gate.BusyPool.LOOKUP;
import static dev.jdbcgovernor.gate.BusyPool.REPORT;
import static dev.jdbcgovernor.gate.KnownPool.SIZE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.jdbcgovernor.GovernedDataSource;
import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.gate.KnownPool.Opened;
import dev.jdbcgovernor.support.Pending;
import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.Poll;
import dev.jdbcgovernor.testing.TestDatabase;
import io.agroal.api.AgroalDataSource;
import io.agroal.api.AgroalPoolInterceptor;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The gate's main behaviours, on each pool that we can test. */
class EveryPoolTest {
  private static final int PATIENT = 60_000;
  private static final String PAUSED =
      "queues: {reports: {max_concurrency: 0, classifiers: {c: {read_table: orders}}}}";

  private static TestDatabase db;

  @BeforeAll
  static void createTables() throws SQLException {
    db = Engine.POSTGRESQL.create();
    db.execute("CREATE TABLE customers AS SELECT 1 AS id", "CREATE TABLE orders (id int)");
  }

  @AfterAll
  static void dropTables() throws SQLException {
    if (db != null) {
      db.close();
    }
  }

  @ParameterizedTest
  @EnumSource
  void aQuickCallerSurvivesAFlood(KnownPool kind) throws Exception {
    try (Opened opened = kind.open(db, PATIENT);
        BusyPool pool = wrap(opened)) {
      pool.startLookups("/lookup");
      List<Pending<Boolean>> flood = pool.hold("/report", 8);
      pool.await("/report", 4, 4);

      assertThat(pool.run("/lookup", LOOKUP)).isEqualTo(1);

      pool.letGo();
      for (Pending<Boolean> report : flood) {
        assertThat(report.get()).isTrue();
      }
    }
  }

  /** The bare pool is the oracle. It times out at the same time, to keep the test short. */
  @ParameterizedTest
  @EnumSource
  void aTimeoutIsThePoolsOwnExceptionAndARefusal(KnownPool kind) throws Exception {
    try (Opened opened = kind.open(db, 500);
        BusyPool pool = wrap(opened)) {
      List<Connection> all = takeAll(pool.source);
      Pending<Connection> bare = pool.start(opened.bare()::getConnection);

      SQLException failure = pool.start(pool.source::getConnection).failure();

      assertThat(classesOf(failure)).isEqualTo(classesOf(bare.failure()));
      assertThat(failure.getSQLState()).isEqualTo(bare.failure().getSQLState());
      assertThat(failure.getMessage()).contains("timed out after 500ms");
      assertThat(Governor.isRefusal(failure)).isTrue();
      closeAll(all);
    }
  }

  @ParameterizedTest
  @EnumSource
  void anInterruptEndsTheWaitAndStaysSet(KnownPool kind) throws Exception {
    try (Opened opened = kind.open(db, PATIENT);
        BusyPool pool = wrap(opened)) {
      pool.hold("job", SIZE);
      awaitServed(pool, SIZE);

      Thread.currentThread().interrupt();
      Throwable failure = catchThrowable(pool.source::getConnection);

      assertThat(Thread.interrupted()).isTrue();
      assertThat(failure)
          .isExactlyInstanceOf(SQLException.class)
          .hasMessageContaining("Interrupted during connection acquisition")
          .hasCauseInstanceOf(InterruptedException.class);
    }
  }

  @ParameterizedTest
  @EnumSource
  void closingThePoolEndsTheWait(KnownPool kind) throws Exception {
    try (Opened opened = kind.open(db, PATIENT);
        BusyPool pool = wrap(opened)) {
      pool.hold("job", SIZE);
      awaitServed(pool, SIZE);
      Pending<Long> waiter = pool.start(() -> pool.run("job", LOOKUP));
      pool.await("job", SIZE, 1);

      opened.close();

      if (kind == KnownPool.TOMCAT) {
        // This pool starts again for any borrower.
        assertThat(waiter.get()).isEqualTo(1);
      } else {
        assertThat(waiter.failure().getMessage()).contains("closed");
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void aWaiterInAQueueGivesItsConnectionBack(KnownPool kind) throws Exception {
    try (Opened opened = kind.open(db, PATIENT);
        BusyPool pool = wrap(opened, PAUSED)) {
      Pending<Long> report = pool.start(() -> pool.run("/report", REPORT));
      Poll.until("a waiter", pool.governor::getActivity, all -> !all.isEmpty());

      closeAll(takeAll(pool.source));
      pool.governor.execute("GOVERNOR SET reports.max_concurrency = 1");

      assertThat(report.get()).isZero();
    }
  }

  @ParameterizedTest
  @EnumSource
  void aConnectionThatWeEndIsReplaced(KnownPool kind) throws Exception {
    try (Opened opened = kind.open(db, PATIENT);
        BusyPool pool = wrap(opened)) {
      pool.hold("job", 1);
      awaitServed(pool, 1);
      Connection inAutoCommit = pool.source.getConnection();

      for (var row : pool.governor.getConnections()) {
        pool.governor.cancel(row.id());
      }
      inAutoCommit.close();

      List<Connection> all = takeAll(pool.source);
      for (Connection connection : all) {
        assertThat(Sql.column(connection, LOOKUP)).containsExactly("1");
      }
      closeAll(all);
    }
  }

  @Test
  void dbcpWithAMaxWaitOfZeroDoesNotWait() throws Exception {
    try (Opened opened = KnownPool.DBCP.open(db, 0);
        BusyPool pool = wrap(opened)) {
      List<Connection> all = takeAll(pool.source);

      assertThat(pool.start(pool.source::getConnection).failure().getMessage())
          .contains("timed out after 0ms");
      closeAll(all);
    }
  }

  /** An interceptor may set each connection up for its caller, so no other can take its place. */
  @Test
  void agroalWithAnInterceptorHasAGateButAWaiterKeepsItsConnection() throws Exception {
    try (Opened opened = KnownPool.AGROAL.open(db, PATIENT)) {
      ((AgroalDataSource) opened.bare())
          .setPoolInterceptors(List.of(new AgroalPoolInterceptor() {}));
      try (BusyPool pool = wrap(opened, PAUSED)) {
        Pending<Long> report = pool.start(() -> pool.run("/report", REPORT));
        Poll.until(
            "a wait of 100 ms",
            pool.governor::getActivity,
            all -> !all.isEmpty() && all.get(0).queueTimeMs() > 100);

        assertThat(pool.caller("/report").holding()).isOne();

        pool.governor.execute("GOVERNOR SET reports.max_concurrency = 1");
        assertThat(report.get()).isZero();
      }
    }
  }

  private static BusyPool wrap(Opened opened) throws SQLException {
    return wrap(opened, "queues: {}");
  }

  private static BusyPool wrap(Opened opened, String rules) throws SQLException {
    return new BusyPool(
        GovernedDataSource.builder(opened.bare()).rules(WayIn.writeRules(rules)).build());
  }

  /** On a slow machine, a pool with a short timeout may need more tries to open a connection. */
  private static List<Connection> takeAll(DataSource source) throws SQLException {
    List<Connection> all = new ArrayList<>();
    while (all.size() < SIZE) {
      Poll.until(
          "a connection",
          () -> catchThrowable(() -> all.add(source.getConnection())),
          Objects::isNull);
    }
    return all;
  }

  private static void closeAll(List<Connection> connections) throws SQLException {
    for (Connection connection : connections) {
      connection.close();
    }
  }

  private static void awaitServed(BusyPool pool, int count) throws SQLException {
    Poll.until(
        count + " idle transactions",
        pool.governor::getConnections,
        rows -> rows.stream().filter(row -> row.state().endsWith("transaction")).count() == count);
  }

  private static List<Class<?>> classesOf(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .<Class<?>>map(Throwable::getClass)
        .toList();
  }
}
