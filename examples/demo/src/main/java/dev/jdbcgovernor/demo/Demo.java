package dev.jdbcgovernor.demo;

import java.io.IOException;
import java.io.PrintStream;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.logging.LogManager;

/** Plays two acts on a scratch schema: {@link QueueAct}, then {@link AnalyzeAct}. */
public final class Demo {
  static final String USAGE =
      """
      Usage: examples/demo/run [jdbc-url]
      Without a URL the demo runs on embedded H2. For PostgreSQL, give a URL in quotes:
        'jdbc:postgresql://localhost:5432/mydb?user=me&password=secret'
      It works in a new schema, which it drops afterwards.""";

  private static final Duration FLOOD_LENGTH = Duration.ofSeconds(6);

  private Demo() {}

  public static void main(String[] args) throws IOException {
    // Besides being noise here, the PostgreSQL driver's log quotes a bad URL with its password.
    LogManager.getLogManager().reset();

    CountDownLatch cleanedUp = new CountDownLatch(1);
    Thread main = Thread.currentThread();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stopAndAwait(main, cleanedUp)));
    int status;
    try {
      status = run(List.of(args), FLOOD_LENGTH, System.out, System.err);
    } finally {
      cleanedUp.countDown();
    }
    System.exit(status);
  }

  /** Returns the exit status. */
  static int run(List<String> args, Duration floodLength, PrintStream out, PrintStream err)
      throws IOException {
    if (args.equals(List.of("--help")) || args.equals(List.of("-h"))) {
      out.println(USAGE);
      return 0;
    }
    if (args.size() > 1) {
      err.println(USAGE);
      return 2;
    }
    try (Shop shop = args.isEmpty() ? Shop.onH2(out) : Shop.onPostgres(args.get(0), out)) {
      new QueueAct(shop, floodLength, out).play();
      new AnalyzeAct(shop, out).play();
      return 0;
    } catch (DemoException e) {
      err.println(e.getMessage());
    } catch (SQLException e) {
      err.println(Thread.interrupted() ? "Stopped." : "The demo failed: " + e.getMessage());
    } catch (InterruptedException e) {
      err.println("Stopped.");
    }
    return 1;
  }

  /** On Ctrl-C, lets the main thread unwind, which drops the schema. */
  private static void stopAndAwait(Thread main, CountDownLatch cleanedUp) {
    main.interrupt();
    try {
      if (!cleanedUp.await(20, TimeUnit.SECONDS)) {
        System.err.println("The database did not answer, so the demo's schema may remain.");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
