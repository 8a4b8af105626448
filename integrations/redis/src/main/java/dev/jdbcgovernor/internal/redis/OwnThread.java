package dev.jdbcgovernor.internal.redis;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/**
 * Keeps Lettuce and Netty off the application's threads. They leave thread-local values on every
 * thread that calls them, and on a server's thread those would keep the class loader of an
 * undeployed application alive.
 */
final class OwnThread {
  private OwnThread() {}

  /** Does the work on a new thread, and returns its result or throws its failure. */
  static <T> T get(Supplier<T> work) {
    try {
      return CompletableFuture.supplyAsync(work, task -> start("jdbc-governor-fleet-call", task))
          .join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException failure ? failure : e;
    }
  }

  static void run(Runnable work) {
    get(
        () -> {
          work.run();
          return true;
        });
  }

  private static void start(String name, Runnable task) {
    Thread thread = new Thread(null, task, name, 0, /* inheritThreadLocals= */ false);
    thread.setDaemon(true);
    thread.start();
  }
}
