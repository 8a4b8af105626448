package dev.jdbcgovernor.shop.flood;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.QueueSnapshot;
import dev.jdbcgovernor.rules.Rules;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One run: orders alone, and then among reports with no protection, with no rule, and with one. */
final class Flood implements Runnable {
  private static final String QUEUE = "reports";

  record Progress(boolean running, List<Phase.Result> phases, @Nullable String failure) {}

  private final Governor governor;
  private final int port;
  private final Duration length;
  private final List<Phase> phases = new CopyOnWriteArrayList<>();
  private volatile boolean running = true;
  private volatile @Nullable String failure;

  Flood(Governor governor, int port, Duration length) {
    this.governor = governor;
    this.port = port;
    this.length = length;
  }

  Progress progress() {
    return new Progress(running, phases.stream().map(Phase::result).toList(), failure);
  }

  @Override
  public void run() {
    try (Clients clients = new Clients(port)) {
      String reserve = reserve();
      String limit = requireNonNull(queue().properties().get("max_concurrency"));
      clients.warmUp();
      clients.play(begin(Phase.Kind.QUIET), length.dividedBy(2));
      // A queue with no limit holds nothing back, and neither does a gate with no reserve.
      try {
        protect("0", "-1");
        clients.play(begin(Phase.Kind.UNPROTECTED), length);
        protect(reserve, "-1");
        clients.play(begin(Phase.Kind.NO_RULE), length);
      } finally {
        protect(reserve, limit);
      }
      clients.play(begin(Phase.Kind.WITH_RULE), length);
    } catch (InterruptedException shutdown) {
      failure = "The flood was cut off, because the shop is shutting down.";
      Thread.currentThread().interrupt();
    } catch (SQLException | ExecutionException | RuntimeException e) {
      LoggerFactory.getLogger(Flood.class).error("The flood failed", e);
      failure = "The flood failed: " + e;
    } finally {
      running = false;
    }
  }

  private Phase begin(Phase.Kind kind) {
    Phase phase = new Phase(kind, () -> queue().refusals());
    phases.add(phase);
    return phase;
  }

  private String reserve() {
    OptionalInt connections = governor.rules().poolReserve();
    return connections.isPresent() ? Integer.toString(connections.getAsInt()) : "auto";
  }

  private QueueSnapshot queue() {
    return governor.getQueues().stream()
        .filter(queue -> queue.name().equals(QUEUE))
        .findAny()
        .orElseThrow(() -> new IllegalStateException("There is no queue " + QUEUE));
  }

  private void protect(String reserve, String limit) throws SQLException {
    governor.execute("GOVERNOR SET pool.reserve = " + reserve);
    governor.setQueueProperty(Rules.DEFAULT_WAREHOUSE, QUEUE, "max_concurrency", limit);
  }
}
