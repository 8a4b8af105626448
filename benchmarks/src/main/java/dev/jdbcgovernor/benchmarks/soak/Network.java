package dev.jdbcgovernor.benchmarks.soak;

import dev.jdbcgovernor.testing.TcpProxy;
import dev.jdbcgovernor.testing.TcpProxy.Link;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * The network between the bank and its server. A stalled socket stays silent for a time and is then
 * cut, as TCP would give up in the end.
 */
final class Network implements AutoCloseable {
  /** How the names of its threads begin. */
  static final String THREADS = "tcp-proxy";

  private final TcpProxy proxy;
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(work -> new Thread(work, THREADS + "-timer"));

  Network(String serverUrl) throws IOException {
    proxy = new TcpProxy(serverUrl);
  }

  String url() {
    return proxy.url();
  }

  /** The socket that the server sees come from that port. */
  Optional<Link> linkFrom(long port) {
    return proxy.links().stream().filter(link -> link.port() == port).findAny();
  }

  void stall(Link link, Duration length) {
    link.stall();
    Future<?> unused = timer.schedule(link::cut, length.toNanos(), TimeUnit.NANOSECONDS);
  }

  /**
   * Each connection that is opened during {@code window} stalls for {@code length}.
   *
   * @param first runs as the window begins
   */
  void stallNewConnections(Runnable first, Duration window, Duration length)
      throws InterruptedException {
    proxy.stallNewConnections(true);
    try {
      first.run();
      Thread.sleep(window.toMillis());
    } finally {
      proxy.stallNewConnections(false);
    }
    List<Link> neverConnected = proxy.links().stream().filter(link -> link.port() <= 0).toList();
    neverConnected.forEach(link -> stall(link, length));
  }

  @Override
  public void close() throws IOException {
    timer.shutdownNow();
    proxy.close();
  }
}
