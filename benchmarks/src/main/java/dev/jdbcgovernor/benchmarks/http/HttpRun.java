package dev.jdbcgovernor.benchmarks.http;

import static dev.jdbcgovernor.benchmarks.MarkdownTable.decimal;

import dev.jdbcgovernor.benchmarks.Crew;
import dev.jdbcgovernor.benchmarks.LoadRun;
import dev.jdbcgovernor.benchmarks.MarkdownTable;
import dev.jdbcgovernor.benchmarks.Options;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Do quick requests survive when slow ones outnumber the web server's threads? */
public final class HttpRun implements LoadRun {
  private record Case(String name, boolean governed, boolean obeysRetryAfter) {}

  /** HikariCP alone sends no Retry-After, so there is nothing to obey. */
  private static final List<Case> CASES =
      List.of(
          new Case("HikariCP alone", false, false),
          new Case("Governor, clients obey Retry-After", true, true),
          new Case("Governor, clients retry at once", true, false));

  private static final String CONDITIONS =
      """
      %d clients repeat a request that holds its connection for 1 s, for %d s. The shop has 200
      request threads and a pool of 10. Quick requests are sent %d times a second from the flood's
      first moment. Times are theirs, in milliseconds. The shop has served quick requests for %d s
      before, and has never seen the slow one.
      """;

  private final int clients;
  private final Duration length;
  private final Duration warmUp;
  private final Path shopJar;
  private final List<Case> cases;

  public HttpRun(Options options) {
    clients = options.number("clients", 300, 1);
    length = Duration.ofSeconds(options.number("seconds", 20, 2));
    warmUp = Duration.ofSeconds(options.number("warm-up-seconds", 20, 1));
    shopJar = Path.of(options.text("shop", "examples/spring-app/target/shop.jar"));
    cases = options.only(CASES, Case::name);
    if (!Files.isRegularFile(shopJar)) {
      throw new IllegalArgumentException("There is no " + shopJar + "; name the jar with --shop");
    }
  }

  @Override
  public String measure() throws Exception {
    // The JDK would keep only five idle connections, and open a new one for most requests.
    System.setProperty("http.maxConnections", Integer.toString(2 * clients));
    MarkdownTable table =
        new MarkdownTable(
            1,
            "Case",
            "Idle p95",
            "Quick requests",
            "Failed",
            "p50",
            "p95",
            "Max",
            "Slow served",
            "Slow refused (503)",
            "Slow failed");
    for (Case each : cases) {
      System.err.println(each.name());
      measure(each, table);
    }
    return table
        + "\n"
        + CONDITIONS.formatted(
            clients, length.toSeconds(), RequestFlood.QUICK_PER_SECOND, warmUp.toSeconds());
  }

  private void measure(Case measured, MarkdownTable table) throws Exception {
    try (TestDatabase db = Engine.POSTGRESQL.create();
        ShopProcess shop = new ShopProcess(shopJar, db, measured.governed())) {
      shop.awaitStart();
      Crew warming = new Crew(warmUp);
      warming.add(1, () -> shop.send("GET", RequestFlood.QUICK_PATH));
      warming.await();
      RequestFlood idle = new RequestFlood(shop, false);
      idle.run(0, Duration.ofSeconds(3));

      RequestFlood flood = new RequestFlood(shop, measured.obeysRetryAfter());
      flood.run(clients, length);

      table.row(
          measured.name(),
          decimal(idle.quickMillis.percentile(95), 1),
          decimal(flood.quickMillis.count(), 0),
          decimal(flood.quickFailed, 0),
          decimal(flood.quickMillis.median(), 1),
          decimal(flood.quickMillis.percentile(95), 1),
          decimal(flood.quickMillis.max(), 0),
          decimal(flood.slowServed.get(), 0),
          decimal(flood.slowRefused.get(), 0),
          decimal(flood.slowFailed.get(), 0));
    }
  }
}
