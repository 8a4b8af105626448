package dev.jdbcgovernor.offloading;

import static dev.jdbcgovernor.offloading.App.beginReadOnly;
import static dev.jdbcgovernor.offloading.App.stateOf;
import static dev.jdbcgovernor.offloading.App.value;
import static dev.jdbcgovernor.offloading.Replicated.GATED;
import static dev.jdbcgovernor.offloading.Replicated.PRIMARY;
import static dev.jdbcgovernor.offloading.Replicated.REPLICA;
import static dev.jdbcgovernor.offloading.Replicated.WHERE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.testing.Poll;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The replica crashes under load, and comes back. */
class OutageTest {
  @RegisterExtension static final Replicated DB = new Replicated();

  private static final int READERS = 4;
  private static final String PACED =
      "SELECT place(), gate(), pg_sleep(0.005) FROM orders WHERE id = 1";

  @Test
  void readsCarryOnLocallyUnderTheLimitAndThenReturn() throws Exception {
    try (App wrapped = limited(App.Way.WRAPPED_POOL);
        App prefixed = limited(App.Way.PREFIX_UNDER_POOL);
        App inTransaction = DB.app(App.Way.PREFIX).start()) {
      Connection transaction = beginReadOnly(inTransaction.connect());
      assertThat(value(transaction, WHERE)).isEqualTo(REPLICA);
      List<Load> loads = List.of(new Load(wrapped), new Load(prefixed));
      try {
        awaitReadsOn(REPLICA, loads);
        try (Replicated.Gate primary = DB.closePrimaryGate();
            Replicated.Gate replica = DB.closeReplicaGate()) {
          replica.awaitArrivals(2 * READERS);
          DB.replica.stop();
          for (App app : List.of(wrapped, prefixed)) {
            Poll.until(
                "all but one in line",
                app.governor::getQueues,
                queues ->
                    queues.stream().anyMatch(q -> q.running() == 1 && q.waiting() == READERS - 1));
          }
          primary.awaitArrivals(2);
        }
        awaitReadsOn(PRIMARY, loads);
        assertThat(wrapped.whyLocal()).contains("endpoint is down");

        assertThat(stateOf(() -> value(transaction, WHERE))).isIn("08006", "57P01");
        transaction.rollback();
        assertThat(value(transaction, WHERE)).isEqualTo(PRIMARY);

        DB.replica.start();
        awaitReadsOn(REPLICA, loads);
      } finally {
        loads.forEach(load -> load.stopped.set(true));
        DB.replica.start();
      }
      for (Load load : loads) {
        for (Future<?> reader : load.readers) {
          reader.get();
        }
      }
    }
  }

  @Test
  void aNetworkTimeoutEndsAWaitForASilentEndpoint() throws Exception {
    try (App app = DB.app(App.Way.PREFIX).start();
        Connection connection = app.connect();
        Replicated.Gate gate = DB.closeReplicaGate()) {
      connection.setNetworkTimeout(Runnable::run, 1000);
      assertThat(value(connection, GATED)).isEqualTo(PRIMARY);
      assertThat(gate.awaitArrivals(1)).hasSize(1);
    }
  }

  private static App limited(App.Way way) throws SQLException {
    return DB.app(way)
        .queue("max_concurrency: 1", "max_queue_size: 10")
        .endpointPoolSize(2 * READERS)
        .start();
  }

  private static void awaitReadsOn(String place, List<Load> loads) throws SQLException {
    for (Load load : loads) {
      AtomicInteger reads = load.readsByPlace.get(place);
      int before = reads.get();
      Poll.until("reads on the " + place, reads::get, count -> count > before + 2 * READERS);
    }
  }

  private static final class Load {
    final AtomicBoolean stopped = new AtomicBoolean();
    final Map<String, AtomicInteger> readsByPlace =
        Map.of(PRIMARY, new AtomicInteger(), REPLICA, new AtomicInteger());
    final List<Future<?>> readers = new ArrayList<>();

    Load(App app) throws SQLException {
      for (int i = 0; i < READERS; i++) {
        Connection connection = app.connect();
        readers.add(
            App.inBackground(
                () -> {
                  while (!stopped.get()) {
                    readsByPlace.get(value(connection, PACED)).incrementAndGet();
                  }
                  return null;
                }));
      }
    }
  }
}
