package dev.jdbcgovernor.benchmarks.http;

import dev.jdbcgovernor.benchmarks.Crew;
import dev.jdbcgovernor.benchmarks.Samples;
import dev.jdbcgovernor.benchmarks.http.ShopProcess.Answer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** One run of quick requests at a steady rate, beside clients that repeat a slow request. */
final class RequestFlood {
  static final int QUICK_PER_SECOND = 50;
  static final String QUICK_PATH = "/products/7";

  private record Timing(double millis, boolean served) {}

  final Samples quickMillis = new Samples();
  final AtomicInteger slowServed = new AtomicInteger();
  final AtomicInteger slowRefused = new AtomicInteger();
  final AtomicInteger slowFailed = new AtomicInteger();
  int quickFailed;

  private final ShopProcess shop;
  private final boolean obeysRetryAfter;

  RequestFlood(ShopProcess shop, boolean obeysRetryAfter) {
    this.shop = shop;
    this.obeysRetryAfter = obeysRetryAfter;
  }

  void run(int clients, Duration length) throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      List<Future<Timing>> quick = new ArrayList<>();
      Crew crew = new Crew(length);
      long start = System.nanoTime();
      Future<?> starting = threads.submit(() -> crew.add(clients, () -> sendSlow(crew)));
      // No request waits for the one before it, so a stall shows in every request that it delays.
      for (int i = 0; i < length.toSeconds() * QUICK_PER_SECOND; i++) {
        long due = start + TimeUnit.SECONDS.toNanos(i) / QUICK_PER_SECOND;
        TimeUnit.NANOSECONDS.sleep(due - System.nanoTime());
        quick.add(threads.submit(() -> sendQuick(due)));
      }
      for (Future<Timing> request : quick) {
        quickMillis.add(request.get().millis());
        quickFailed += request.get().served() ? 0 : 1;
      }
      starting.get();
      crew.await();
    } finally {
      threads.shutdownNow();
    }
  }

  private Timing sendQuick(long due) {
    boolean served = shop.send("GET", QUICK_PATH).status() == 200;
    return new Timing((System.nanoTime() - due) / 1e6, served);
  }

  private void sendSlow(Crew crew) throws InterruptedException {
    Answer answer = shop.send("GET", "/products/7/delivery");
    if (crew.isOver()) {
      return;
    }
    switch (answer.status()) {
      case 200 -> slowServed.incrementAndGet();
      case 503 -> slowRefused.incrementAndGet();
      default -> slowFailed.incrementAndGet();
    }
    if (obeysRetryAfter) {
      Thread.sleep(answer.retryAfter().toMillis());
    }
  }
}
