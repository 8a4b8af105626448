package dev.jdbcgovernor.shop.flood;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;

/** The shop's customers and analysts, as HTTP clients on the loopback address. */
final class Clients implements AutoCloseable {
  private static final int ANALYSTS = 24;
  private static final int MILLIS_BETWEEN_ORDERS = 100;
  private static final int WARM_UP_ORDERS = 30;
  private static final int NO_ANSWER = 0;

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final URI shop;
  private long began;

  Clients(int port) {
    shop = URI.create("http://127.0.0.1:" + port);
  }

  /** So that the first phase does not measure the loading of classes. */
  void warmUp() throws InterruptedException {
    for (int i = 0; i < WARM_UP_ORDERS; i++) {
      send(order());
    }
    send(report());
    began = System.nanoTime();
  }

  /** Returns once every request has had its answer. */
  void play(Phase phase, Duration length) throws InterruptedException, ExecutionException {
    long end = System.nanoTime() + length.toNanos();
    List<Future<?>> clients = new ArrayList<>();
    for (int i = 0; phase.kind != Phase.Kind.QUIET && i < ANALYSTS; i++) {
      clients.add(threads.submit(() -> askForReports(phase, end)));
    }
    // Customers do not wait for each other, so a stall shows in every order that it delays.
    while (System.nanoTime() - end < 0) {
      Thread.sleep(MILLIS_BETWEEN_ORDERS);
      clients.add(threads.submit(() -> placeOrder(phase)));
    }
    for (Future<?> client : clients) {
      client.get();
    }
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }

  private Phase placeOrder(Phase phase) throws InterruptedException {
    long sent = System.nanoTime();
    boolean placed = send(order()) == 201;
    phase.orders.add(
        new Phase.Timing((sent - began) / 1e9, (System.nanoTime() - sent) / 1e6, placed));
    return phase;
  }

  private Phase askForReports(Phase phase, long end) throws InterruptedException {
    while (System.nanoTime() - end < 0) {
      int status = send(report());
      if (status == 200) {
        phase.reportsDone.incrementAndGet();
      } else {
        phase.countReportNotDone(status);
        Thread.sleep(1000);
      }
    }
    return phase;
  }

  private HttpRequest.Builder order() {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    String order =
        "{\"customerId\": %s, \"productId\": %s, \"quantity\": 1}"
            .formatted(random.nextInt(1, 100_000), random.nextInt(1, 101));
    return HttpRequest.newBuilder(shop.resolve("/orders"))
        .header("Content-Type", "application/json")
        .POST(HttpRequest.BodyPublishers.ofString(order));
  }

  private HttpRequest.Builder report() {
    return HttpRequest.newBuilder(shop.resolve("/reports/bought-together"));
  }

  private int send(HttpRequest.Builder request) throws InterruptedException {
    try {
      return http.send(
              request.timeout(Duration.ofSeconds(60)).build(),
              HttpResponse.BodyHandlers.discarding())
          .statusCode();
    } catch (IOException e) {
      return NO_ANSWER;
    }
  }
}
